"""What makes a player jump: hurdles, and apples in the air, in spells of work and rest."""

import math
import statistics
from collections import deque
from typing import NamedTuple

from kinesuit.motion.quaternion import Array

WORK_SECONDS, REST_SECONDS = 30.0, 15.0
HURDLE_GAP = 0.5
"""How near a head on the floor can come."""

_REMEMBERED_JUMPS = 5
_SHARE_OF_USUAL = 0.9
"""Under 1, so that reaching the mark never drives it up."""
_HIGHEST_MARK = 0.3  # m: nothing is built higher for a better jumper, since the snake's own jump is fixed
_HURDLE_HEIGHTS = 0.3, 0.9
_APPLE_HEIGHTS = 1.15, 1.7
_RUN_UP_SECONDS = 1.0
"""Before a hurdle, and as much again after it for coming down."""


class Hurdle(NamedTuple):
    """It runs from wall to wall, where the coordinate `axis` is `at`."""

    axis: int
    at: float
    height: float
    side: float
    """The snake's: 1 or -1."""

    def distance(self, place: Array) -> float:
        """Negative once it is passed."""
        return float(place[self.axis] - self.at) * self.side

    def holds_back(self, head: Array, place: Array) -> bool:
        """Moves `place` back to the snake's side, unless the head is above the bar or already at it."""
        held = bool(head[2] < self.height and self.distance(place) < HURDLE_GAP <= self.distance(head) + 1e-9)
        if held:
            place[self.axis] = self.at + self.side * HURDLE_GAP
        return held


class Workout:
    def __init__(self) -> None:
        self.hurdle: Hurdle | None = None
        self.resting = False
        self.mark: float | None = None
        """Metres of real jump that the present hurdle or apple stands for. None until a jump is measured."""
        self._heights: deque[float] = deque(maxlen=_REMEMBERED_JUMPS)
        self._hurdle_due = True
        self._jumped: float | None = None
        self._to_reach: float | None = None

    def guard(self, apple: Array, head: Array, speed: float, time: float) -> None:
        """Puts a hurdle before a new apple or lifts it, in turn. In a rest it does neither."""
        self.resting = time % (WORK_SECONDS + REST_SECONDS) >= WORK_SECONDS
        self.hurdle = self.mark = None
        if self.resting:
            return
        if self._heights:
            self.mark = _SHARE_OF_USUAL * statistics.median(self._heights)
        axis = int(abs(apple[1] - head[1]) > abs(apple[0] - head[0]))
        half_way = float(head[axis] - apple[axis]) / 2
        if self._hurdle_due and abs(half_way) >= speed * _RUN_UP_SECONDS:
            at = float(apple[axis]) + half_way
            self.hurdle = Hurdle(axis, at, self._built(*_HURDLE_HEIGHTS), math.copysign(1, half_way))
        else:
            apple[2] = self._built(*_APPLE_HEIGHTS)
        self._hurdle_due = self.hurdle is None

    def took_off(self) -> None:
        self._jumped = self._to_reach = None

    def landed(self, height: float) -> None:
        self._heights.append(height)
        self._jumped = height

    def won(self) -> None:
        """The hurdle is passed, or the apple is caught."""
        self.hurdle, self._to_reach, self.mark = None, self.mark, None

    def reached_mark(self) -> bool:
        """True once. The player may land before the snake gets there, or after."""
        if self._jumped is None or self._to_reach is None:
            return False
        reached, self._to_reach = self._jumped >= self._to_reach, None
        return reached

    def _built(self, lowest: float, highest: float) -> float:
        return lowest + (highest - lowest) * min((self.mark or 0) / _HIGHEST_MARK, 1)
