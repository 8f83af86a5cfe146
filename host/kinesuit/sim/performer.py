"""A simulated wearer who goes through the guided calibration as a person would, and then tours postures."""

import itertools
from collections.abc import Iterable, Iterator

from kinesuit.motion.ability import Ability, Start
from kinesuit.motion.body import guided_movement
from kinesuit.motion.making.postures import POSTURES
from kinesuit.motion.making.sequence import FRAME_TIME, glide, tour
from kinesuit.motion.pose import Motion, Pose

_INTERRUPTION_SECONDS = 1.0


class Performer:
    """Gives a pose for each `FRAME_TIME`."""

    def __init__(
        self, start: Start = "standing", calibrated: bool = False, routine: Motion | None = None
    ) -> None:
        self._moves, self._routine = (
            guided_movement(start),
            routine or tour([each.pose for each in POSTURES]),
        )
        self._pose = self._moves.pose_at(0)
        self._frames = _frames(self._perform(self._pose) if calibrated else self._script())
        self._interrupted = False

    def calibrate(self, ability: Ability) -> None:
        self._moves = guided_movement(ability)
        self._interrupted = True

    def __call__(self, _time: float) -> Pose:
        if self._interrupted:
            self._interrupted, frames = False, _frames(self._script())
            bridge = glide(self._pose, next(frames), _INTERRUPTION_SECONDS)
            self._frames = itertools.chain(_frames([bridge]), frames)
        self._pose = next(self._frames)
        return self._pose

    def _script(self) -> Iterator[Motion]:
        start = self._moves.pose_at(0)
        yield glide(start, start, 0.5)
        yield self._moves
        yield from self._perform(self._moves.pose_at(self._moves.duration))

    def _perform(self, start: Pose) -> Iterator[Motion]:
        yield glide(start, self._routine.pose_at(0), 1.0)
        yield from itertools.repeat(self._routine)


def _frames(script: Iterable[Motion]) -> Iterator[Pose]:
    for motion in script:
        for frame in range(round(motion.duration / FRAME_TIME)):
            yield motion.pose_at(frame * FRAME_TIME)
