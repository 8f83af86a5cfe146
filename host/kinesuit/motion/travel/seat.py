"""Telling a sitter from a squatter. Sensors cannot see a chair, but only a chair explains the balance."""

import math

from kinesuit.motion.anatomy import FEET, HEAD, SHANKS, THIGH_LENGTH, THIGHS
from kinesuit.motion.quaternion import Array

_LEVEL = math.sin(math.radians(30))
_UPRIGHT = 0.25
"""Metres of the neck above the hips. Any lower is lying down."""
_OVERHANG = 0.18
"""Metres of the body's weight behind its ankles, at which it would fall over backwards."""
_SETTLE_SECONDS = 0.3
_STILL, _RISING, _GONE = (math.radians(degrees) for degrees in (3, 5, 20))
"""Turns of the thigh that has turned less. One alone may do anything, as in marching on a chair."""


class Seat:
    def __init__(self) -> None:
        self.taken = False
        self._slopes = [0.0, 0.0]
        self._settled = 0.0

    def watch(self, points: Array, centre: Array, seconds: float) -> None:
        heights = points[:, 2].tolist()
        slopes = [
            (heights[knee] - heights[hip]) / THIGH_LENGTH for hip, knee in zip(THIGHS, SHANKS, strict=True)
        ]
        if heights[HEAD] < _UPRIGHT or min(map(abs, slopes)) > _LEVEL + self.taken * _GONE:
            self.taken, self._settled = False, 0.0
            return
        ahead = points[SHANKS, :2].sum(0)
        overhangs = ((points[FEET, :2] - centre[:2]) @ ahead).min() > _OVERHANG * math.hypot(*ahead)
        turn = min(abs(now - then) for now, then in zip(slopes, self._slopes, strict=True))
        if self.taken:
            self.taken, self._settled = turn < (_GONE if overhangs else _RISING), 0.0
        elif overhangs and turn < _STILL and min(slopes) > -_LEVEL:
            self._settled += seconds
            self.taken = self._settled >= _SETTLE_SECONDS
        else:
            self._slopes, self._settled = slopes, 0.0
