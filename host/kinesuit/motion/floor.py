"""Keeping the body on the floor."""

import math

import numpy as np

from kinesuit.link.segments import Segment
from kinesuit.motion import anatomy, quaternion
from kinesuit.motion.quaternion import Array

# The flesh around each segment's origin, in metres. Far ends count as points.
_THICKNESS = {"pelvis": 0.1, "head": 0.08, "forearm": 0.04, "shank": 0.05, "foot": anatomy.ANKLE_HEIGHT}
_CLEARANCE = np.array([_THICKNESS.get(s.split("_", 1)[-1], 0.0) for s in Segment] + [0.0] * len(Segment))

_LIFTED = 0.015
"""Metres above the other foot at which a foot carries a third as much of the body."""
_REVERSING = 0.6
"""Metres a second against the body's travel that count as much as being lifted."""
_SHIFT_SECONDS, _PACE_SECONDS, _TRAVEL_SECONDS = 0.03, 0.04, 0.3
_ROAM = 1.2
"""Metres from the origin that the pelvis never passes."""


def _lever_table() -> Array:
    """(30, 45): how far each segment's origin, and then each far end, lies along every segment's axes."""
    own = np.eye(len(Segment))
    origins = np.zeros((len(Segment), len(Segment), 3))
    for segment, parent in anatomy.PARENT.items():
        index, above = anatomy.INDEX[segment], anatomy.INDEX[parent]
        origins[index] = origins[above] + np.outer(own[above], anatomy.OFFSETS[index])
    return np.concatenate([origins, origins + own[..., None] * anatomy.ENDS]).reshape(2 * len(Segment), -1)


_LEVERS = _lever_table()


def _points(rotations: Array) -> Array:
    """Every segment's origin and then every far end, from the pelvis."""
    axes = quaternion.to_matrix(rotations).swapaxes(-1, -2)
    return _LEVERS @ axes.reshape(*axes.shape[:-3], _LEVERS.shape[1], 3)


def standing_height(rotations: Array) -> Array:
    """The pelvis height at which the body's lowest point touches the floor."""
    return np.asarray((_CLEARANCE - _points(rotations)[..., 2]).max(-1))


def _smoothed(velocity: complex, step: complex, seconds: float, memory: float) -> complex:
    """Never divides by `seconds`: sensors that report separately may do so at the same instant."""
    return (velocity * memory + step) / (memory + seconds)


class Footing:
    """Moves the pelvis so that the foot which carries the body stays where it is.

    Far from the origin, further steps outwards slip as on a treadmill, so that a long walk stays in view.
    Places on the floor are complex numbers, east + i·north.
    """

    def __init__(self) -> None:
        self._place = self._travel = 0j
        self._paces = [0j, 0j]
        self._left_share = 0.5
        self._ankles: list[complex] = []

    def place(self, rotations: Array, seconds: float) -> Array:
        """The pelvis's position, this long after the last call."""
        points = _points(rotations)
        feet = points[anatomy.FEET].tolist()
        ankles = [complex(x, y) for x, y, _ in feet]
        steps = [before - now for before, now in zip(self._ankles or ankles, ankles, strict=True)]
        self._paces = [
            _smoothed(*pair, seconds, _PACE_SECONDS) for pair in zip(self._paces, steps, strict=True)
        ]
        # A swinging foot barely clears the floor, but it would drag the body back the way it came.
        left_doubt, right_doubt = (
            z / _LIFTED + abs(pace - self._travel) / _REVERSING
            for (_, _, z), pace in zip(feet, self._paces, strict=True)
        )
        share = (1 + math.tanh((right_doubt - left_doubt) / 2)) / 2
        self._left_share += (share - self._left_share) * seconds / (seconds + _SHIFT_SECONDS)
        step = self._left_share * steps[0] + (1 - self._left_share) * steps[1]
        self._travel = _smoothed(self._travel, step, seconds, _TRAVEL_SECONDS)
        self._move(step)
        self._ankles = ankles
        return np.array([self._place.real, self._place.imag, (_CLEARANCE - points[:, 2]).max()])

    def _move(self, step: complex) -> None:
        outwards = (step * self._place.conjugate()).real > 0
        slip = min(abs(self._place + step) / _ROAM, 1) ** 6 if outwards else 0
        self._place += step * (1 - slip)
