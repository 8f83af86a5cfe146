"""What files of sensors' data share. Unlike a live suit, they are calibrated by looking ahead."""

import itertools
from abc import abstractmethod
from collections.abc import Generator, Iterable, Iterator
from contextlib import closing

from kinesuit.errors import naming
from kinesuit.link.events import Event, RawSample
from kinesuit.link.link import Link
from kinesuit.motion.body import Calibration, calibrate_recording
from kinesuit.sources.choice import SensorOrigin
from kinesuit.sources.kept_calibration import kept_with
from kinesuit.sources.source import Actor, Update, follow
from kinesuit.sources.suit import Suit

LOOK_AHEAD_SECONDS = 120
"""How much of a recording is run through first, to find which way each sensor faces."""
_BATCH_EVENTS = 10


class StoredSensors(SensorOrigin):
    stored = True

    @abstractmethod
    def _look_ahead(self) -> tuple[Iterable[Event], Generator[Event, None, None]]:
        """The events to calibrate on, and then every event from the first. Each can be gone through once."""

    def calibration(self) -> Calibration:
        return self._calibrate(self._look_ahead()[0])

    def updates(self, actor: Actor | None = None, ready: bool = False) -> Generator[Update, None, None]:
        opening, events = self._look_ahead()
        suit = Suit(
            _Batches(events),
            self.label,
            self.choice.pose,
            self._calibrate(opening),
            self.choice.height,
            self.choice.observer,
        )
        with closing(events):
            yield from follow(suit, itertools.repeat(0.0))

    def _calibrate(self, events: Iterable[Event]) -> Calibration:
        kept = None if self.choice.window else kept_with(self.path)
        with naming(self.path.name):
            return calibrate_recording(events, self.choice.pose, self.choice.window, kept)


class _Batches(Link):
    """Stored events, a few at each read."""

    finished = False

    def __init__(self, events: Iterator[Event]) -> None:
        super().__init__()
        self._stored = (event for event in events if not isinstance(event, RawSample))

    def events(self, timeout: float = 0) -> list[Event]:
        batch: list[Event] = list(itertools.islice(self._stored, _BATCH_EVENTS))
        self.finished = not batch
        return batch
