"""Left against right."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from statistics import median

from kinesuit.clinic.report.review import by_side, recent
from kinesuit.clinic.store import Attempt
from kinesuit.coach.exercise import Exercise
from kinesuit.motion.angles import STAND_INS


@dataclass(frozen=True)
class Pair:
    label: str
    unit: str
    left: float
    right: float


def peak(attempts: Sequence[Attempt], angle: str) -> float | None:
    """The median of each repetition's furthest angle from standing, or None if it was never measured."""
    reach = _reach(attempts, angle)
    return max(reach, key=abs) if reach else None


def on_side(angle: str, exercise: Exercise, side: str) -> str:
    """The angle that plays this part for that side. The limb that does not lead stays the other one."""
    own, _, joint = angle.partition("_")
    if own not in ("left", "right"):
        return angle
    if exercise.side and own != exercise.side:
        side = "left" if side == "right" else "right"
    return f"{side}_{joint}"


def as_measured(angle: str, attempts: Sequence[Attempt]) -> str:
    """The angle, or its stand-in if more of these attempts measured that."""
    forms = angle, STAND_INS.get(angle, angle)
    return max(forms, key=lambda name: sum(name in attempt.extremes for attempt in attempts))


def pairs(attempts: Sequence[Attempt], exercise: Exercise) -> Iterator[Pair]:
    """From recent days: the two limbs of one movement, or the two sides of a one-sided exercise."""
    sides = by_side(attempts)
    left, right = (recent(sides.get(side if exercise.side else "", [])) for side in ("left", "right"))
    if not (left and right):
        return
    if exercise.side:
        yield Pair("Form", "", median(a.score.form for a in left), median(a.score.form for a in right))
    angles = [as_measured(key.name, attempts) for key in exercise.key_angles]
    angles += [f"{exercise.side or 'left'}_thigh_rotation"]
    for names in dict.fromkeys((on_side(a, exercise, "left"), on_side(a, exercise, "right")) for a in angles):
        ours, theirs = _reach(left, names[0]), _reach(right, names[1])
        midline = names[0] == names[1]
        if not (ours and theirs) or (midline and not exercise.side):
            continue
        if midline and not names[0].endswith("flexion"):
            # A lean or a turn to the left is the mirror image of one to the right.
            ours = (-ours[1], -ours[0])
        label = re.sub("^right (.*)", r"\1, other limb", names[0].replace("_", " ").removeprefix("left "))
        # Both sides are read in one direction, or an equal sway would show as a large difference.
        peaks = max(zip(ours, theirs, strict=True), key=lambda pair: abs(sum(pair)))
        yield Pair(f"Peak {label}", "°", *peaks)


def _reach(attempts: Sequence[Attempt], angle: str) -> tuple[float, float] | None:
    """The medians of each repetition's least and most."""
    extremes = [attempt.extremes[angle] for attempt in attempts if angle in attempt.extremes]
    return (median(e[0] for e in extremes), median(e[1] for e in extremes)) if extremes else None
