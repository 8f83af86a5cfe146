"""The link that programs and screens read sensors through."""

import threading
from collections import deque
from collections.abc import Collection, Iterator
from typing import Self

from kinesuit.errors import KinesuitError
from kinesuit.link.device import Device
from kinesuit.link.events import Event, Health, Orientations, Quaternion
from kinesuit.link.transports import Transport

_KEPT_EVENTS = 50_000


class Link:
    """Get one from `kinesuit.connect`. It is read on its own thread, so no call waits unless it says so.

    `refusals`, `deliver`, `devices` and `locate` are for Kinesuit's own use, and may change.
    """

    def __init__(self, transport: Transport | None = None) -> None:
        self.refusals: list[str] = []
        """Why each node that was heard has not been let in."""
        self._orientations: dict[str, Quaternion] = {}
        self._sensors: dict[str, Health] = {}  # replaced and never changed, so any thread may go through it
        self._events: deque[Event] = deque(maxlen=_KEPT_EVENTS)
        self._news = threading.Condition()
        self._devices = [Device(transport, self.deliver)] if transport else []

    def orientation(self, sensor: str) -> Quaternion | None:
        """The newest w, x, y, z from the sensor's axes to east-north-up, or None if the sensor is absent."""
        return self._orientations.get(sensor)

    def sensors(self) -> dict[str, Health]:
        """The latest health of every sensor heard of, by name."""
        return dict(self._sensors)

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

    def configure(self, **settings: str | int | None) -> None:
        """Change settings for as long as the link is open, and wait until the boards agree.

        They are `filter`, `detector`, `average_window`, `magnetometer`, `raw` and `rate`.
        """
        for device in self._devices:
            device.configure(settings)

    @property
    def fault(self) -> str:
        """Why nothing is arriving, or an empty string. A sensor's own faults are in its health."""
        return next((device.fault for device in self._devices), "")

    @property
    def finished(self) -> bool:
        """True once no more events will arrive."""
        return all(device.ended for device in self._devices)

    @property
    def bad_frames(self) -> int:
        return sum(device.decoder.bad_frames for device in self._devices)

    @property
    def lost_frames(self) -> int:
        return sum(device.decoder.lost_frames for device in self._devices)

    def close(self) -> None:
        for device in self._devices:
            device.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def devices(self) -> list[Device]:
        """Those that carry sensors."""
        return self._devices

    def locate(self, sensor: str) -> tuple[Device, int]:
        """A sensor's device, and its number there."""
        for device in self._devices:
            if sensor in device.interpreter.numbers:
                return device, device.interpreter.numbers[sensor]
        raise KinesuitError(f"The sensor {sensor} is not connected.")

    def deliver(self, events: list[Event], sensors: Collection[str] | None = None) -> None:
        """`sensors` are the only names still in use, where a name can be given up."""
        with self._news:
            for event in events:
                if isinstance(event, Orientations):
                    self._orientations.update(event.quaternions)
                elif isinstance(event, Health):
                    known = self._sensors | {event.sensor: event}
                    self._sensors = {n: h for n, h in known.items() if sensors is None or n in sensors}
                    if not event.present:
                        self._orientations.pop(event.sensor, None)
            self._events += events
            self._news.notify_all()
