"""What a clinician prescribes. A programme is never edited: a revision is a new one."""

import math
import uuid
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import date, datetime

import numpy as np

from kinesuit.coach.exercise import Exercise, KeyAngle, Side
from kinesuit.errors import KinesuitError
from kinesuit.motion import stance
from kinesuit.motion.angles import ANGLES, joint_angles
from kinesuit.motion.pose import Motion, Pose

EVERY_DAY = frozenset(range(7))
RANGE_MARGIN = 2.0
"""Degrees past an allowed range that are put down to the sensors."""

MOST_PRESCRIPTIONS, MOST_SETS, MOST_REPETITIONS, LONGEST_NOTE = 200, 100, 1000, 1000
TOLERANCES = (1, 90)
ANGLE_LIMITS = (-180, 225)
FIRST_YEAR = 2000

_SHARES = np.linspace(1, 0.2, 17)


def _new_id() -> str:
    return uuid.uuid4().hex


@dataclass(frozen=True)
class Prescription:
    """One exercise on one side. Angles are in degrees, as prescribed, and name the player's own sides."""

    exercise: Exercise = field(repr=False)
    """As written, with all its levels."""
    sets: int
    repetitions: int
    level: int
    side: Side | None
    """None only if the exercise has no side."""
    days: frozenset[int] = EVERY_DAY
    """Monday is 0."""
    tolerances: Mapping[str, float] = field(default_factory=dict)
    """They resize the level's, keeping their direction, or add to its key angles."""
    allowed: Mapping[str, tuple[float, float]] = field(default_factory=dict)
    """The least and the most that each of these angles may be."""
    note: str = ""
    id: str = field(default_factory=_new_id)

    @property
    def title(self) -> str:
        return f"{self.exercise.name}, {self.side}" if self.side else self.exercise.name

    def renewed(self) -> "Prescription":
        """The same under a new id, so that a result names the revision that it followed."""
        return replace(self, id=_new_id())

    def tailored(self) -> Exercise:
        """What to teach: at the level, on the side, with these counts, and kept inside the allowed range."""
        exercise = self._unlimited()
        keys = {key.name: key for key in exercise.key_angles}
        for name, degrees in self.tolerances.items():
            key = keys.get(name, KeyAngle(name, 1, 1))
            keys[name] = key.scaled(math.radians(degrees) / key.tolerance)
        return replace(
            exercise,
            motion=self._within_range(exercise.motion)[1],
            key_angles=tuple(keys.values()),
            sets=self.sets,
            repetitions=self.repetitions,
        )

    def share(self) -> float:
        """How much of the level's movement fits the allowed range."""
        return self._within_range(self._unlimited().motion)[0] if self.allowed else 1.0

    def outside(
        self, extremes: Mapping[str, tuple[float, float]], margin: float = RANGE_MARGIN
    ) -> dict[str, float]:
        """Degrees by which angles left the allowed range: positive above it, and negative below."""
        excesses = {}
        for name, (least, most) in self.allowed.items():
            if name in extremes:
                below, above = least - extremes[name][0], extremes[name][1] - most
                if max(below, above) > margin:
                    excesses[name] = above if above >= below else -below
        return excesses

    def outside_now(self, pose: Pose) -> dict[str, float]:
        """`outside`, for the measured angles of one pose."""
        angles = joint_angles(pose.rotations) if self.allowed else {}
        seen = {n: math.degrees(angles[n]) for n in self.allowed if ANGLES[n].segments <= pose.tracked}
        return self.outside({name: (degrees, degrees) for name, degrees in seen.items()})

    def _unlimited(self) -> Exercise:
        exercise = self.exercise.at_level(self.level)
        return exercise if self.side == exercise.side else exercise.mirrored()

    def _within_range(self, motion: Motion) -> tuple[float, Motion]:
        for share in _SHARES:
            smaller = motion if share == 1 else stance.smaller(motion, share)
            angles = {name: np.degrees(angle) for name, angle in joint_angles(smaller.rotations).items()}
            excesses = self.outside({name: (a.min(), a.max()) for name, a in angles.items()}, margin=0.5)
            if not excesses:
                return float(share), smaller
        label = ANGLES[next(iter(excesses))].label
        raise KinesuitError(
            f"{self.exercise.name} cannot be made small enough to keep the {label} in its allowed range. "
            "Widen the range, which must include standing, or choose another exercise."
        )


@dataclass(frozen=True)
class Programme:
    prescriptions: tuple[Prescription, ...]
    """With none, nothing is due from `starts` on."""
    starts: date
    ends: date = date.max
    """The last day."""
    clinician: str = ""
    note: str = ""
    issued: datetime = field(default_factory=lambda: datetime.now().astimezone())
    id: str = field(default_factory=_new_id)
    received: date = date.min
    """The player's computer did not have it before this day, so it asks nothing of earlier ones."""

    @property
    def first_day(self) -> date:
        return max(self.starts, self.received)

    def on(self, day: date) -> list[Prescription]:
        running = self.first_day <= day <= self.ends
        return [item for item in self.prescriptions if running and day.weekday() in item.days]


def in_force(revisions: Sequence[Programme], day: date) -> Programme | None:
    """Of revisions in order of issue, the last that has started, even if it has since ended."""
    return next((programme for programme in reversed(revisions) if programme.first_day <= day), None)


def effective(revisions: Sequence[Programme], first: date, last: date = date.max) -> list[Programme]:
    """Those in force on any of these days, leaving out each that was replaced before it counted."""
    days = {day for revision in revisions if (day := max(revision.first_day, first)) <= last}
    wanted = {programme.id for day in days if (programme := in_force(revisions, day))}
    return [revision for revision in revisions if revision.id in wanted]
