"""What files of sensors' data share. Unlike a live suit, they are calibrated by looking ahead."""

import itertools
import math
from abc import abstractmethod
from collections.abc import Generator, Iterable, Iterator
from contextlib import closing
from dataclasses import replace

from kinesuit.errors import naming
from kinesuit.link.events import Event, Health, RawSample
from kinesuit.link.link import Link
from kinesuit.link.segments import Segment
from kinesuit.motion.body import Calibration, calibrate_recording
from kinesuit.motion.body.parts import SEGMENT_NAMED, name_sensors
from kinesuit.sources.choice import SensorOrigin
from kinesuit.sources.kept_calibration import kept_with
from kinesuit.sources.source import Actor, Update, follow
from kinesuit.sources.suit import Suit

LOOK_AHEAD_SECONDS = 120
"""How much of a recording is run through first, to find which way each sensor faces."""
_BATCH_EVENTS = 10
_STARTING_SECONDS = 0.25
_SAME_PLACE_SECONDS = 3.0
"""Sensors that find the field unfit this soon after the first are named with it."""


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
        except _UnfitFieldError as unfit:
            choice.observer.tell(str(unfit))
        self.choice = replace(choice, settings={**choice.settings, "magnetometer": False})
        return self._calibrated()


class _UnfitFieldError(Exception):
    def __init__(self, time: float, segments: set[Segment]) -> None:
        super().__init__(
            f"From {time:.0f} s the magnetic field is too uneven to steer by at the "
            f"{name_sensors(segments)}, so every magnetometer is left out and the joints hold the headings "
            "together. That is usual indoors. If it also happens far from steel, run "
            "`kinesuit setup magnetometer`."
        )


def _while_fields_fit(events: Iterable[Event]) -> Iterator[Event]:
    since = math.inf
    unfit: set[Segment] = set()
    for event in events:
        if isinstance(event, Health) and "field_unfit" in event.faults and event.sensor in SEGMENT_NAMED:
            since = min(since, event.time)
            unfit.add(SEGMENT_NAMED[event.sensor])
        if event.time > since + _SAME_PLACE_SECONDS:
            break
        yield event
    if unfit:
        raise _UnfitFieldError(since, unfit)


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
