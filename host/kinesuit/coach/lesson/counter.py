"""Finds a player's repetitions as they happen, at whatever pace, from how far along the movement they are."""

import math
from dataclasses import dataclass
from typing import NamedTuple

from kinesuit.coach.scoring import joints
from kinesuit.coach.scoring.excursion import TURN
from kinesuit.coach.scoring.reference import Reference
from kinesuit.coach.scoring.shape import STEP
from kinesuit.motion.quaternion import Array

COUNTS = 0.4
"""A movement that gets this share of the expert's way is a repetition. A smaller one is partial."""

_NOTICED, _LEAST_ANGLE = 0.25, math.radians(8)
"""A change under this share of the way, or under this angle, is fidgeting."""
_STILL = 0.02
_SETTLING = 0.02 * STEP
"""At each tick. The posture in which the player rests may change, if it does so slowly."""
_BACK, _BACK_SECONDS = 0.3, 0.25
"""A player who has come back to within that share of how far they went, and stops that long, has finished."""
_HALF_BACK = 0.5
"""That much will do if no more poses will come."""
_FAR_BEYOND, _WELL_ON = 1.3, 0.7
_BRIEFEST = 0.3
"""Seconds that the legs spend beyond half way. A smaller movement must take longer, in proportion, which
leaves out the flick of a knee in a step or a hop."""
_LEAD_SECONDS = 0.3


class Moment(NamedTuple):
    time: float
    progress: float
    angles: Array


@dataclass(frozen=True)
class Movement:
    """Out and back, in seconds on the lesson's clock."""

    start: Moment
    furthest: Moment
    telling: Moment
    """The furthest, unless that is so far past the expert's that it no longer shows the way taken."""
    end: float
    seconds_out: float
    """Spent beyond half of its own way."""
    whole: bool


class RepetitionCounter:
    def __init__(self, reference: Reference) -> None:
        assert reference.excursion
        self.progress = 0.0
        self._way, self._seen = reference.excursion, reference.seen
        self._one_sided = reference.exercise.one_sided
        keys = (joints.INDEX[key.name] for key in reference.exercise.key_angles)
        self._chief = next((key for key in keys if reference.leading[key]), int(reference.leading.argmax()))
        self._noticed = max(_NOTICED, _LEAST_ANGLE / self._way.size)
        self._furthest: Moment | None
        self._back: Moment | None
        self._begin(None)

    @property
    def began(self) -> float:
        """When the movement that is under way did."""
        return self._start.time - _LEAD_SECONDS if self._start else math.inf

    @property
    def under_way(self) -> bool:
        return self._furthest is not None

    def note(self, time: float, angles: Array) -> Movement | None:
        """Call at each tick. It returns a movement of this exercise as soon as one is over."""
        self.progress = float(self._way.progress(angles))
        now = Moment(time, self.progress, angles)
        if not (self._start and self._furthest and self._back):
            self._await(now)
            return None
        self._path.append(now)
        furthest, back = self._furthest, self._back
        turn = max(TURN * furthest.progress, 0.8 * self._noticed)
        if min(furthest.progress, now.progress) - back.progress >= turn:
            return self._end(back)
        if now.progress > furthest.progress:
            self._furthest = self._back = now
        elif now.progress < back.progress - _STILL:
            self._back = now
        elif time - back.time >= _BACK_SECONDS and self._left() <= _BACK:
            return self._end(now)
        return None

    def finish(self) -> Movement | None:
        """When no more poses will come. A movement that never came back is partial."""
        return self._end(self._back, came_back=self._left() <= _HALF_BACK) if self._back else None

    def recognises(self, movement: Movement) -> bool:
        start, postures = movement.start.angles, (movement.furthest.angles, movement.telling.angles)
        made = self._way.progress(postures[0]) - self._way.progress(start)
        alike = (self._way.resembles(start, posture, self._seen, self._one_sided) for posture in postures)
        return bool(made >= 0.8 * self._noticed) and all(alike)

    def _begin(self, start: Moment | None) -> None:
        self._start, self._lowest = start, start.progress if start else math.inf
        self._furthest = self._back = None
        self._path: list[Moment] = []

    def _await(self, now: Moment) -> None:
        self._lowest = min(self._lowest + _SETTLING, now.progress)
        if now.progress <= self._lowest + 2 * _STILL:
            self._start = now
        elif now.progress - self._lowest >= max(0.8 * self._noticed, TURN * now.progress):
            self._furthest = self._back = now

    def _left(self) -> float:
        """The share of the way back that is still to come."""
        assert self._furthest and self._back
        rest = max(self._lowest, 0) if self._lowest < _HALF_BACK * self._furthest.progress else 0
        return (self._back.progress - rest) / max(self._furthest.progress - rest, _STILL)

    def _end(self, last: Moment, came_back: bool = True) -> Movement | None:
        assert self._start and self._furthest
        depth = self._furthest.progress
        out = [moment.time for moment in self._path if moment.progress > (depth + self._lowest) / 2]
        far_enough = min(depth, self._way.share(self._furthest.angles, self._chief)) >= COUNTS
        start = self._start._replace(time=self.began)
        seconds = min(max(out, default=0), last.time) - min(out, default=0)
        on_the_way = (moment for moment in self._path if depth > _FAR_BEYOND and moment.progress > _WELL_ON)
        telling = next(on_the_way, self._furthest)
        movement = Movement(start, self._furthest, telling, last.time, seconds, came_back and far_enough)
        self._begin(last)
        flick = came_back and seconds * min(depth, 1) < _BRIEFEST and (self._way.leading & joints.LEGS).any()
        return movement if depth >= self._noticed and not flick and self.recognises(movement) else None
