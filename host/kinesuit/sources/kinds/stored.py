"""What files of sensors' data share. Unlike a live suit, they are calibrated by looking ahead."""

import itertools
from abc import abstractmethod
from collections.abc import Generator, Iterable, Iterator
from contextlib import closing
from dataclasses import replace

from kinesuit.errors import naming
from kinesuit.link.events import Event, Health, RawSample
from kinesuit.link.link import Link
from kinesuit.motion.body import Calibration, calibrate_recording
from kinesuit.sources.choice import SensorOrigin
from kinesuit.sources.kept_calibration import kept_with
from kinesuit.sources.source import Actor, Update, follow
from kinesuit.sources.suit import Suit

LOOK_AHEAD_SECONDS = 120
"""How much of a recording is run through first, to find which way each sensor faces."""
_BATCH_EVENTS = 10
_STARTING_SECONDS = 0.25
_NO_COMPASSES = (
    "The magnetometers are left out, since the field is uneven: steel was near, "
    "or they need `kinesuit setup magnetometer`."
)


class StoredSensors(SensorOrigin):
    stored = True

    @abstractmethod
    def _look_ahead(self) -> tuple[Iterable[Event], Generator[Event, None, None]]:
        """The events to calibrate on, and then every event from the first. Each can be gone through once."""

    def calibration(self) -> Calibration:
        return self._calibrated()[0]

    def updates(self, actor: Actor | None = None, ready: bool = False) -> Generator[Update, None, None]:
        calibration, events = self._calibrated()
        suit = Suit(
            _Batches(events),
            self.label,
            self.choice.pose,
            calibration,
            self.choice.height,
            self.choice.observer,
        )
        with closing(events):
            yield from follow(suit, itertools.repeat(0.0))

    def _calibrated(self) -> tuple[Calibration, Generator[Event, None, None]]:
        """One unfit magnetometer casts doubt on the rest, and a file can be run again without any."""
        choice, kept = self.choice, None if self.choice.window else kept_with(self.path)
        opening, events = self._look_ahead()
        if self.settable and choice.settings.get("magnetometer") is None:
            opening = _while_fields_fit(opening)
        try:
            with naming(self.path.name):
                return calibrate_recording(opening, choice.pose, choice.window, kept), events
        except _UnfitFieldError:
            choice.observer.tell(_NO_COMPASSES)
        self.choice = replace(choice, settings={**choice.settings, "magnetometer": False})
        return self._calibrated()


class _UnfitFieldError(Exception):
    pass


def _while_fields_fit(events: Iterable[Event]) -> Iterator[Event]:
    for event in events:
        if isinstance(event, Health) and "field_unfit" in event.faults:
            raise _UnfitFieldError
        yield event


class _Batches(Link):
    """Stored events, a few at each read."""

    finished = False

    def __init__(self, events: Iterator[Event]) -> None:
        super().__init__()
        self._stored = _once_started(event for event in events if not isinstance(event, RawSample))

    def events(self, timeout: float = 0) -> list[Event]:
        batch: list[Event] = list(itertools.islice(self._stored, _BATCH_EVENTS))
        self.finished = not batch
        return batch


def _once_started(events: Iterator[Event]) -> Iterator[Event]:
    """Sensors with clocks of their own start a moment apart, which is no reason to call the later absent."""
    start = None
    for event in events:
        if isinstance(event, Health):
            start = event.time if start is None else start
            if not event.present and 0 <= event.time - start < _STARTING_SECONDS:
                continue
        yield event
