"""A virtual wearer with one sensor on the head, who looks about, nods, squats and jumps when told to."""

import math
import random
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from kinesuit.link.segments import Segment
from kinesuit.motion import anatomy, quaternion
from kinesuit.motion.pose import Pose
from kinesuit.sim.wearer import GRAVITY

PUSH_SECONDS = 0.18
"""From a ready crouch, with no dip first, so that a key is answered as soon as legs can."""

_G = float(GRAVITY[2])
_HEIGHTS = 0.20, 0.30
_UNLOADED_ON_THE_FLOOR = 0.038  # s: the toes leave after the force ends, and touch before it returns.
_SQUAT_DEPTH = 0.45
_SQUAT_DOWN_SECONDS, _SQUAT_UP_SECONDS = 0.65, 0.95
_NOD_SECONDS, _NOD_DEPTH = 0.45, math.radians(22)
_KEPT_SECONDS = 0.3
"""An order that comes this shortly before the last move ends is still carried out."""


@dataclass(frozen=True)
class _Move:
    seconds: float
    at: Callable[[float], float]


@dataclass
class _Neck:
    """One angle, on a critically damped spring whose strength is a neck's."""

    stiffness: float  # rad/s
    strongest: float  # rad/s²
    angle: float = 0.0
    rate: float = 0.0

    def pull(self, target: float, seconds: float) -> float:
        pull = self.stiffness**2 * (target - self.angle) - 2 * self.stiffness * self.rate
        self.rate += min(max(pull, -self.strongest), self.strongest) * seconds
        self.angle += self.rate * seconds
        return self.angle


class _Moves:
    """One move at a time."""

    def __init__(self) -> None:
        self._move = _Move(0.0, lambda _: 0.0)
        self._began = self._now = 0.0
        self._next: _Move | None = None

    def order(self, move: _Move) -> None:
        if self._now - self._began > self._move.seconds - _KEPT_SECONDS:
            self._next = move

    def at(self, time: float) -> float:
        self._now = time
        if time - self._began >= self._move.seconds and (move := self._next):
            self._move, self._began, self._next = move, time, None
        return self._move.at(time - self._began) if time - self._began < self._move.seconds else 0.0


class VirtualHead:
    """Orders may come from any thread. Angles are radians: `turn` to the right, and `pitch` upwards."""

    def __init__(self, seed: int = 0) -> None:
        self.turn = self.pitch = 0.0
        self.spin = 0.0
        """The rad/s at which the wearer turns on the spot, on top of `turn`."""
        self._chance = random.Random(seed)
        self._turning, self._pitching = _Neck(24, 70), _Neck(10, 25)
        self._legs, self._nods = _Moves(), _Moves()
        self._time = self._spun = 0.0

    def jump(self, height: float | None = None) -> None:
        """With no height, each jump is a little different."""
        self._legs.order(_jump(height or self._chance.uniform(*_HEIGHTS)))

    def squat(self) -> None:
        self._legs.order(_Move(_SQUAT_DOWN_SECONDS + _SQUAT_UP_SECONDS, _squat))

    def nod_twice(self) -> None:
        self._nods.order(_Move(2 * _NOD_SECONDS, _nod))

    def __call__(self, time: float) -> Pose:
        seconds, self._time = time - self._time, time
        self._spun += self.spin * seconds
        turn = self._turning.pull(self._spun + self.turn, seconds)
        pitch = self._pitching.pull(self.pitch, seconds) + self._nods.at(time)
        pose = Pose(time, position=np.array([0, 0, anatomy.HIP_HEIGHT + self._legs.at(time)]))
        pose.rotations[anatomy.INDEX[Segment.HEAD]] = quaternion.multiply(
            (math.cos(turn / 2), 0, 0, -math.sin(turn / 2)), (math.cos(pitch / 2), math.sin(pitch / 2), 0, 0)
        )
        return pose


def _jump(height: float) -> _Move:
    """A half-sine push, free fall, and the same push in reverse to land."""
    falling = math.sqrt(8 * height / _G) + _UNLOADED_ON_THE_FLOOR
    whole, speed = falling + 2 * PUSH_SECONDS, _G * falling / 2

    def rise(time: float) -> float:
        time = min(time, whole - time)
        pushed, fallen = min(time, PUSH_SECONDS), max(time - PUSH_SECONDS, 0)
        pushing = speed / 2 * (pushed - PUSH_SECONDS / math.pi * math.sin(math.pi * pushed / PUSH_SECONDS))
        return pushing + speed * fallen - _G * fallen**2 / 2

    return _Move(whole, rise)


def _squat(time: float) -> float:
    down, up = time / _SQUAT_DOWN_SECONDS, (time - _SQUAT_DOWN_SECONDS) / _SQUAT_UP_SECONDS
    share = down if down < 1 else 1 - up
    return -_SQUAT_DEPTH * (share - math.sin(math.tau * share) / math.tau)


def _nod(time: float) -> float:
    return -_NOD_DEPTH * math.sin(math.pi * time / _NOD_SECONDS) ** 2
