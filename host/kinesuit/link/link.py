"""The link that programs and screens read sensors through."""

import threading
from collections import deque
from collections.abc import Iterator
from typing import Self

from kinesuit.errors import KinesuitError
from kinesuit.link.device import Device
from kinesuit.link.events import Event, Health, Orientations, Quaternion
from kinesuit.link.settings import Settings, to_wire
from kinesuit.link.transports import Transport
from kinesuit.link.wire import messages

_KEPT_EVENTS = 50_000


def apply_settings(device: Device, settings: Settings) -> None:
    for setting, value in to_wire(settings):
        device.command(messages.Configure, setting, 0, value)


class Link:
    """Get one from `kinesuit.connect`. It is read on its own thread, so no call waits unless it says so."""

    def __init__(self, transport: Transport | None) -> None:
        """With no transport, a subclass brings its own devices."""
        self._events: deque[Event] = deque(maxlen=_KEPT_EVENTS)
        self._orientations: dict[str, Quaternion] = {}
        self._health: dict[str, Health] = {}
        self._news = threading.Condition()
        if transport:
            self._device = Device(transport, self._deliver)

    def orientation(self, sensor: str) -> Quaternion | None:
        """The newest w, x, y, z from the sensor's axes to east-north-up, or None if the sensor is absent."""
        return self._orientations.get(sensor)

    def sensors(self) -> dict[str, Health]:
        """The latest health of every sensor heard of, by name."""
        with self._news:
            return dict(self._health)

    def events(self, timeout: float = 0) -> list[Event]:
        """Take the events so far, oldest first, waiting up to `timeout` seconds if there are none.

        Only the newest 50,000 are kept for a program that does not take them.
        """
        with self._news:
            self._news.wait_for(lambda: self._events, timeout)
            events = list(self._events)
            self._events.clear()
        return events

    def __iter__(self) -> Iterator[Event]:
        """Wait for each event in turn, until the link is finished."""
        while not self.finished:
            yield from self.events(0.1)
        yield from self.events()

    def configure(
        self,
        *,
        filter: str | None = None,
        detector: str | None = None,
        average_window: int | None = None,
        magnetometer: bool | None = None,
        raw: bool | None = None,
        rate: int | None = None,
    ) -> None:
        """Change the given settings for as long as the link is open, and wait until the boards agree."""
        self._apply(
            {
                "filter": filter,
                "detector": detector,
                "average_window": average_window,
                "magnetometer": magnetometer,
                "raw": raw,
                "rate": rate,
            }
        )

    @property
    def fault(self) -> str:
        """Why nothing is arriving, or an empty string. A sensor's own faults are in its health."""
        return self._device.fault

    @property
    def finished(self) -> bool:
        """True once no more events will arrive."""
        return self._device.ended

    @property
    def bad_frames(self) -> int:
        return self._device.decoder.bad_frames

    @property
    def lost_frames(self) -> int:
        return self._device.decoder.lost_frames

    def close(self) -> None:
        self._device.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _devices(self) -> list[Device]:
        """Those that carry sensors."""
        return [self._device]

    def _locate(self, sensor: str) -> tuple[Device, int]:
        """A sensor's device, and its number there."""
        if sensor not in self._device.interpreter.numbers:
            raise KinesuitError(f"The sensor {sensor} is not connected.")
        return self._device, self._device.interpreter.numbers[sensor]

    def _apply(self, settings: Settings) -> None:
        apply_settings(self._device, settings)

    def _deliver(self, events: list[Event]) -> None:
        with self._news:
            for event in events:
                if isinstance(event, Orientations):
                    self._orientations.update(event.quaternions)
                elif isinstance(event, Health):
                    self._health[event.sensor] = event
                    if not event.present:
                        self._orientations.pop(event.sensor, None)
            self._events += events
            self._news.notify_all()
