"""Gives a sensor the segment that its name, its file's or its folder's speaks of."""

import re
from collections import Counter
from collections.abc import Sequence

from kinesuit.link.recording.lines import Tell
from kinesuit.link.segments import Segment

_MIDDLE = {
    "head": ("head|forehead",),
    "trunk": ("trunk|chest|sternum|thorax|upper ?(?:torso|back)", "(?<!lower )torso"),
    "pelvis": ("pelvis|sacrum|hips", "lumbar|waist|low(?:er)? ?back"),
}
_SIDED = {
    "upper_arm": ("upper ?arm|humerus",),
    "forearm": ("fore ?arm|lower ?arm", "wrist"),
    "hand": ("hand",),
    "thigh": ("thigh|up(?:per)? ?leg|femur",),
    "shank": ("shank|lower ?leg|shin|calf|tibia", "ankle"),
    "foot": ("foot",),
}
"""Each part's own names, and then those of places on it, which yield to a sensor that has one of its own."""
_SIDES = {"left": "left|l", "right": "right|r"}


def segment_in(name: str) -> tuple[Segment, int] | None:
    """With how loosely it is named, from 0. None unless the name has just one."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])", " ", name)
    words = " ".join(re.findall(r"[^\W\d_]+", spaced.lower()))
    only_side = [side for side in _SIDES if side in words.split()]
    found: dict[Segment, int] = {}
    for part, spellings in (_MIDDLE | _SIDED).items():
        for looseness, spelling in enumerate(spellings):
            patterns = {part: spelling} if part in _MIDDLE else {}
            for side, marks in _SIDES.items() if part in _SIDED else ():
                beside = f"(?:{marks}) ?(?:{spelling})|(?:{spelling}) ?(?:{marks})"
                patterns[f"{side}_{part}"] = f"{beside}|{spelling}" if only_side == [side] else beside
            for segment, pattern in patterns.items():
                if re.search(rf"\b(?:{pattern})\b", words):
                    found.setdefault(Segment(segment), looseness)
    return next(iter(found.items())) if len(found) == 1 else None


def place(names: Sequence[Sequence[str]], tell: Tell) -> list[Segment | None]:
    """Each sensor has several names, its nearest first. One that sensors share says nothing of any."""
    uses = Counter(name for own in names for name in set(own))
    claims = [
        next(filter(None, (segment_in(name) for name in own if uses[name] == 1)), None) for own in names
    ]
    placed: list[Segment | None] = [None] * len(names)
    for segment in dict.fromkeys(claim[0] for claim in claims if claim):
        best = min(claim for claim in claims if claim and claim[0] == segment)
        if claims.count(best) == 1:
            placed[claims.index(best)] = segment
        else:
            tell(f"{claims.count(best)} sensors are named after the {segment.label}, so none is put there.")
    return placed
