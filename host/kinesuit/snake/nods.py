"""The game's one gesture: two nods."""

import math
from collections import deque
from typing import NamedTuple

from kinesuit.link.events import Vector

_DIP = math.radians(10)
_RETURN = 0.45
"""A dip is over when only this share of it is left."""
_LONGEST_SECONDS = 1.5
_SETTLING_SECONDS = 0.5
"""A dip is measured from the reading of this long before."""
_SAME_WAY = math.cos(math.radians(30))


class Nod(NamedTuple):
    """Directions in the sensor's axes."""

    level: Vector
    nose: Vector


class NodWatcher:
    """Follows the up direction in the sensor's axes, so turning the head does not count."""

    def __init__(self) -> None:
        self.forget()

    def forget(self, calm: bool = True) -> None:
        """Unless `calm`, the head has just been seen moving, and must settle first."""
        self._level: Vector | None = None
        self._past: deque[tuple[float, Vector]] = deque()
        self._clock = _SETTLING_SECONDS * calm
        self._seconds = self._trough = 0.0
        self._first: Vector | None = None
        self._deepest: Vector | None = None

    def follow(self, seconds: float, up: Vector) -> Nod | None:
        """`seconds` is the time since the last call."""
        level = self._level = self._level or up
        dip = up[0] - level[0], up[1] - level[1], up[2] - level[2]
        depth = math.hypot(*dip)
        self._seconds += seconds if self._first or self._deepest else 0
        if self._seconds > _LONGEST_SECONDS:
            self.forget(calm=False)
        elif self._deepest:
            self._deepest = max(self._deepest, dip, key=lambda vector: math.hypot(*vector))
            if depth < _RETURN * math.hypot(*self._deepest):
                return self._risen(level, self._deepest, depth)
        elif depth > self._trough + _DIP:
            self._deepest = dip
            if not self._first and self._clock < _SETTLING_SECONDS:  # it is bobbing, as in a run
                self.forget(calm=False)
        elif self._first:
            self._trough = min(self._trough, depth)
        else:
            self._clock += seconds
            self._past.append((self._clock, up))
            while self._past[0][0] <= self._clock - _SETTLING_SECONDS:
                self._level = self._past.popleft()[1]
        return None

    def _risen(self, level: Vector, dip: Vector, depth: float) -> Nod | None:
        first, self._deepest = self._first, None
        if first is None:
            self._first, self._trough = dip, depth
            return None
        self.forget(calm=False)
        alike = sum(a * b for a, b in zip(first, dip, strict=True)) / math.hypot(*first) / math.hypot(*dip)
        # As the face goes down, up moves towards the back of the head.
        nose = -first[0] - dip[0], -first[1] - dip[1], -first[2] - dip[2]
        return Nod(level, nose) if alike > _SAME_WAY else None
