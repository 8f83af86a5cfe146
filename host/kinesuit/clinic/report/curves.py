"""Joint angles through one repetition, beside the expert's and another attempt's."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from kinesuit.clinic.report.review import Review, by_day, by_side, typical
from kinesuit.clinic.report.symmetry import as_measured
from kinesuit.clinic.store import Attempt
from kinesuit.coach.exercise import Exercise
from kinesuit.coach.scoring import align
from kinesuit.coach.scoring.reference import Reference
from kinesuit.errors import KinesuitError
from kinesuit.motion.angles import ANGLES, measured_degrees
from kinesuit.motion.making.mirror import mirror_motion
from kinesuit.motion.pose import Motion
from kinesuit.motion.quaternion import Array

_POINTS, _SMOOTHING = 121, 5


@dataclass(frozen=True)
class Curves:
    role: str
    """One of "expert", "against" and "attempt"."""
    attempt: Attempt | None
    duration: float
    times: Array
    degrees: Mapping[str, Array]
    """Only the angles that were measured."""


@dataclass(frozen=True)
class Comparison:
    attempt: Attempt
    exercise: Exercise
    """As that attempt was asked for, on the side that it took."""
    rows: Sequence[Sequence[str]]
    """The angles to plot."""
    curves: Sequence[Curves]


def comparisons(review: Review, attempts: Sequence[Attempt]) -> Iterator[Comparison]:
    """For each side of one exercise: the latest day's typical repetition and the first's, unless chosen."""
    for sided in by_side(attempts).values():
        days = list(by_day(sided).values())
        attempt = review.chosen if review.chosen and review.chosen in sided else typical(days[-1])
        against = typical(days[0]) if len(days) > 1 else None
        if review.against and review.against.exercise_id == attempt.exercise_id:
            against = review.against
        exercise = review.store.attempts.exercise(attempt)
        exercise = exercise.mirrored() if attempt.score.mirrored else exercise
        # Angles that lean on a segment with no sensor are guessed alike in both bodies.
        sensed = Reference(exercise, frozenset(attempt.score.judged)).as_sensed(exercise.motion.rotations)
        curves = [_curves("expert", None, replace(exercise.motion, rotations=sensed), None)]
        for role, one in (("against", against if against != attempt else None), ("attempt", attempt)):
            if one:
                motion = review.store.attempts.motion(one)
                motion = motion if one.side == attempt.side else mirror_motion(motion)
                curves.append(_curves(role, one, motion, None if review.choices.seconds else exercise))
        yield Comparison(attempt, exercise, _rows(exercise, attempt), curves)


def _curves(role: str, attempt: Attempt | None, motion: Motion, matched_to: Exercise | None) -> Curves:
    times = moments = np.linspace(0, (matched_to.motion if matched_to else motion).duration, _POINTS)
    if matched_to:
        try:
            holds = attempt.score.holds(matched_to) if attempt else []
            moments = align(matched_to, motion, False, holds).attempt_time(times)
            # Warping goes in steps, which would show as stairs.
            moments = (
                np.convolve(np.pad(moments, _SMOOTHING // 2, "edge"), np.ones(_SMOOTHING), "valid")
                / _SMOOTHING
            )
        except KinesuitError:
            # Its sensors do not show the movement, so it can only be stretched evenly.
            moments = np.linspace(0, motion.duration, _POINTS)
    degrees = measured_degrees(motion.sample(moments)[0], motion.tracked)
    return Curves(role, attempt, motion.duration, times, degrees)


def _rows(exercise: Exercise, attempt: Attempt) -> list[list[str]]:
    """Knee, thigh and trunk for each working leg, led by the exercise's own first angle if it is another."""
    trunk = ("trunk_flexion", "trunk_side_bend")
    sides = [str(exercise.side)] if exercise.side else ["left", "right"]
    rows = [[f"{s}_knee_flexion", f"{s}_thigh_rotation", lean] for s, lean in zip(sides, trunk, strict=False)]
    main = as_measured(exercise.key_angles[0].name, [attempt])
    if not any(main in row for row in rows):
        for side, row in zip(sides, rows, strict=True):
            twin = f"{side}_{main.partition('_')[2]}"
            row.insert(0, twin if twin in ANGLES and not exercise.side else main)
    return rows
