"""What files of sensors' data share. Unlike a live suit, they are calibrated by looking ahead."""

import itertools
from abc import abstractmethod
from collections.abc import Generator, Iterator
from contextlib import closing

from kinesuit.errors import KinesuitError
from kinesuit.link.events import Event, RawSample
from kinesuit.motion.body import Calibration, calibrate_recording
from kinesuit.sources.choice import SensorOrigin
from kinesuit.sources.source import Actor, Update, follow
from kinesuit.sources.suit import Suit

_BATCH_EVENTS = 10


class StoredSensors(SensorOrigin):
    stored = True

    @abstractmethod
    def _look_ahead(self) -> tuple[list[Event], Generator[Event, None, None]]:
        """The events to calibrate on, and every event from the first, as fast as they can be had."""

    def calibration(self) -> Calibration:
        return self._calibrate(self._look_ahead()[0])

    def updates(self, actor: Actor | None = None, ready: bool = False) -> Generator[Update, None, None]:
        opening, events = self._look_ahead()
        suit = Suit(_Batches(events), self.label, self.choice.pose, self._calibrate(opening))
        del opening
        with closing(events):
            yield from follow(suit, itertools.repeat(0.0))

    def _calibrate(self, events: list[Event]) -> Calibration:
        try:
            return calibrate_recording(events, self.choice.pose, self.choice.window)
        except KinesuitError as error:
            raise KinesuitError(f"{self.path.name}: {error}") from error


class _Batches:
    """Stands in for a link."""

    fault, finished = "", False

    def __init__(self, events: Iterator[Event]) -> None:
        self._events = (event for event in events if not isinstance(event, RawSample))

    def events(self) -> list[Event]:
        batch: list[Event] = list(itertools.islice(self._events, _BATCH_EVENTS))
        self.finished = not batch
        return batch

    def close(self) -> None:
        pass
