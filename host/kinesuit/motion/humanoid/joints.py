"""Which joints of a skeleton are the standard body's segments.

Names give each limb's side and kind, and the elbow or knee where they are unambiguous. The rest comes from
the tree and its bone lengths, because "LeftShoulder", "LeftHip" and "LeftLeg" mean different bones to
different tools.
"""

import re
from collections import Counter
from collections.abc import Mapping
from difflib import get_close_matches
from os.path import commonprefix

import numpy as np

from kinesuit.errors import KinesuitError
from kinesuit.link.segments import LIMBS, Segment, Side, both
from kinesuit.motion.skeleton import Skeleton

_PARTS = {
    "arm": "arm(?!ature|ou?r)|elbow|wrist|hand|humerus|radius|shoulder|shldr|collar|clav",
    "leg": "leg|knee|ankle|foot|thigh|femur|shin|calf|tibia|shank|hip",
}
_HINGES = {
    "arm": "fore ?arm|elbow|radius|ulna|lo(w|wer)? ?arm|arm low",
    "leg": "knee|shin|calf|tibia|shank|lo(w|wer)? ?leg|leg low",
}
_HELPERS = r"twist|roll|\bik\b|pole|target|slot|socket"
_CONTROLS = r"control|\b(ctrl|ctl|mch|fk)\b"
_JOINED_SIDE = rf"(?=(up|upper|lo|low|lower|fore)?({'|'.join(_PARTS.values())}))"
_SIDES = {
    "left": rf"\b(left|l\b|lf\b|lt\b|l{_JOINED_SIDE})",
    "right": rf"\b(right|r\b|rt\b|r{_JOINED_SIDE})",
}


class NotHumanoidError(KinesuitError):
    """The skeleton is sound, but cannot be matched to the standard body."""


def find_joints(skeleton: Skeleton, bone_map: Mapping[str, str] | None = None) -> dict[Segment, int]:
    """Each segment's joint. `bone_map` gives joint names by segment, and overrules what is found."""
    named = _read_bone_map(skeleton, bone_map or {})
    tree = _Tree(skeleton)
    joints: dict[Segment, int] = {}
    for (side, kind), segments in LIMBS.items():
        found = tree.limb(side, kind, named.get(segments[0]), named.get(segments[1]))
        joints |= zip(segments, found, strict=False)
        joints |= {segment: named[segment] for segment in segments if segment in named}
        if kind == "leg" and segments[1] not in joints:
            raise NotHumanoidError(f"no {side} leg with a thigh and a shank was found among its joints")
        if any(segment in joints for segment in segments):
            _check_limb(tree, segments, joints)
    joints |= tree.torso(joints) | named
    if shared := [joint for joint, uses in Counter(joints.values()).items() if uses > 1]:
        first, second, *_ = (segment.label for segment in Segment if joints.get(segment) == shared[0])
        raise NotHumanoidError(f"joint {skeleton.names[shared[0]]!r} cannot be both {first} and {second}")
    return {segment: joints[segment] for segment in Segment if segment in joints}


def has_forelegs(skeleton: Skeleton, joints: dict[Segment, int]) -> bool:
    """Whether its lengths are a four-legged animal's. So are those of a short-legged cartoon figure."""
    return _Tree(skeleton).has_forelegs(joints)


def _read_bone_map(skeleton: Skeleton, bone_map: Mapping[str, str]) -> dict[Segment, int]:
    for segment, name in bone_map.items():
        if segment not in list(Segment):
            raise KinesuitError(f"The bone map names {segment!r}; the segments are {', '.join(Segment)}.")
        if name not in skeleton.names:
            hint = "".join(
                f" Did you mean {close!r}?" for close in get_close_matches(name, skeleton.names, 1)
            )
            raise KinesuitError(f"The bone map names {name!r}, but the skeleton has no such joint.{hint}")
    return {Segment(segment): skeleton.names.index(name) for segment, name in bone_map.items()}


def _check_limb(tree: "_Tree", segments: tuple[Segment, ...], joints: dict[Segment, int]) -> None:
    upper, lower, end = (joints.get(segment) for segment in segments)
    if upper is None or lower is None or upper not in tree.skeleton.lineage(lower)[1:]:
        raise NotHumanoidError(f"its {segments[1].label} does not hang from its {segments[0].label}")
    if tree.span(upper, lower) <= 0 or tree.reach[lower] <= 0:
        raise NotHumanoidError(f"its {segments[0].label} or {segments[1].label} has no length")
    if end is not None and lower not in tree.skeleton.lineage(end)[1:]:
        raise NotHumanoidError(f"its {segments[2].label} does not hang from its {segments[1].label}")


def _words(name: str) -> str:
    """`mixamorig:LeftUpLeg2` becomes `left up leg`."""
    return " ".join(re.findall(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+", name.rpartition(":")[2])).lower()


class _Tree:
    """Lengths are measured along the bones, so they hold however the rest pose is folded."""

    def __init__(self, skeleton: Skeleton) -> None:
        self.skeleton = skeleton
        # A performer's name before every joint's might itself hold "leg" or "L".
        prefix = re.sub(r"[^\W_]*$", "", commonprefix(skeleton.names[1:])[:100])  # noqa: RUF071
        self._words = [_words(name.removeprefix(prefix)) for name in skeleton.names]
        self._lengths = np.linalg.norm(skeleton.offsets, axis=-1)
        self.reach = np.zeros(len(skeleton))
        """From each joint to the farthest tip beyond it."""
        np.maximum.at(self.reach, list(skeleton.end_parents), np.linalg.norm(skeleton.end_offsets, axis=-1))
        for joint in reversed(range(len(skeleton))):
            self.reach[joint] = max([self.reach[joint], *map(self._extent, skeleton.children[joint])])

    def span(self, ancestor: int, joint: int) -> float:
        lineage = self.skeleton.lineage(joint)
        return float(self._lengths[lineage[: lineage.index(ancestor)]].sum())

    def limb(self, side: str, kind: str, upper: int | None, lower: int | None) -> list[int]:
        """The upper, lower and end joints, as far as they exist, given any that are already known."""
        if lower is not None:
            return [self.skeleton.parents[lower] if upper is None else upper, *self._chain(lower)[:2]]
        top = self._limb_top(side, kind) if upper is None else upper
        if top is None:
            return []
        chain = self._chain(top)
        if upper is not None:
            return chain[:3]
        bones = [*map(self.span, chain, chain[1:]), self.reach[chain[-1]]]
        if len(chain) < 2:
            return []
        hinges = [i for i in range(1, len(chain)) if self._is(chain[i], _HINGES[kind])]
        if hinges:
            hinge = hinges[0]
        else:
            # The hinge joins the two long bones. A collar bone can rival a forearm, but a hand cannot.
            shorter = np.minimum(bones[:-1], bones[1:])
            hinge = 1 + int(np.flatnonzero(shorter >= 0.8 * shorter.max())[-1])
        return chain[hinge - 1 : hinge + 2]

    def torso(self, limbs: dict[Segment, int]) -> dict[Segment, int]:
        pelvis = self._fork(limbs[Segment.LEFT_THIGH], limbs[Segment.RIGHT_THIGH], unless="spine")
        joints = {Segment.PELVIS: pelvis}
        body = self.skeleton.subtree(self.skeleton.lineage(pelvis)[-1])
        central = [joint for joint in body if not self._is(joint, "|".join([*_SIDES.values(), _HELPERS]))]
        arms = [limbs[arm] for arm in both("upper_arm") if arm in limbs]
        if len(arms) == 2:
            trunk = self._fork(arms[0], arms[1], unless="neck")
        else:
            spine = [joint for joint in central if self._is(joint, "spine|chest|torso|thorax|trunk")]
            trunk = spine[-1] if spine else pelvis
        if trunk != pelvis:
            joints[Segment.TRUNK] = trunk
        above = [joint for joint in self.skeleton.subtree(trunk)[1:] if joint in central]
        heads = [joint for joint in above if self._is(joint, r"\b(head|skull)(?! ?(top|end|nub|tip))")]
        heads += [joint for joint in reversed(above) if self._is(joint, "neck")]
        return joints | ({Segment.HEAD: heads[0]} if heads else {})

    def has_forelegs(self, joints: dict[Segment, int]) -> bool:
        """A person's arm is about 0.65 of their leg. Forelegs match hind legs, on a long or tailed body."""
        if Segment.LEFT_UPPER_ARM not in joints or Segment.TRUNK not in joints:
            return False
        leg, arm = (self._limb_length(LIMBS[Side.LEFT, kind], joints) for kind in ("leg", "arm"))
        back = self.span(self.skeleton.lineage(joints[Segment.TRUNK])[-1], joints[Segment.TRUNK])
        back -= self.span(self.skeleton.lineage(joints[Segment.PELVIS])[-1], joints[Segment.PELVIS])
        tailed = any(re.search(r"\btail", words) for words in self._words)
        return arm > 0.85 * leg and (tailed or back > leg)

    def _limb_length(self, segments: tuple[Segment, ...], joints: dict[Segment, int]) -> float:
        upper, lower, end = segments
        if end in joints:
            return self.span(joints[upper], joints[end])
        return self.span(joints[upper], joints[lower]) + float(self.reach[joints[lower]])

    def _is(self, joint: int, pattern: str) -> bool:
        return bool(re.search(pattern, self._words[joint]))

    def _extent(self, joint: int) -> float:
        return float(self._lengths[joint] + self.reach[joint])

    def _limb_top(self, side: str, kind: str) -> int | None:
        """The first joint of the longest limb so named, controls last. Of several people, the first's."""
        named = [
            joint
            for joint in range(len(self.skeleton))
            if self._is(joint, _SIDES[side])
            and self._is(joint, _PARTS[kind])
            and not self._is(joint, _HELPERS)
        ]
        root = self.skeleton.lineage(named[0])[-1] if named else None
        own = [joint for joint in named if self.skeleton.lineage(joint)[-1] == root]
        return max(own, key=lambda joint: (not self._is(joint, _CONTROLS), self.reach[joint]), default=None)

    def _chain(self, top: int) -> list[int]:
        """The joints from `top` to its farthest tip, less helpers, and less any that another sits upon."""
        path = [top]
        while children := self.skeleton.children[path[-1]]:
            path.append(max(children, key=self._extent))
        chain = path[:1]
        for joint in path[1:]:
            # Blender splits a bendy bone into `thigh.L` and `thigh.L.001`.
            continues = self.skeleton.names[joint].startswith(f"{self.skeleton.names[chain[-1]]}.0")
            if continues or self._is(joint, _HELPERS):
                continue
            if self.span(chain[-1], joint) > 0.01 * self.reach[top]:
                chain.append(joint)
            elif not self._is(joint, "finger|thumb|toe|index|mid"):
                chain[-1] = joint
        return chain

    def _fork(self, left: int, right: int, unless: str) -> int:
        """Where two limbs meet. 3ds Max hangs the legs from the spine and the arms from the neck."""
        shared = [joint for joint in self.skeleton.lineage(left) if joint in self.skeleton.lineage(right)]
        if not shared or shared[0] in (left, right):
            raise NotHumanoidError("its left and right limbs do not branch from one body")
        return shared[1] if len(shared) > 1 and self._is(shared[0], unless) else shared[0]
