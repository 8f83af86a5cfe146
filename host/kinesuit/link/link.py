"""The link that programs and screens read sensors through."""

from collections.abc import Iterator
from typing import Self

from kinesuit.errors import KinesuitError
from kinesuit.link.device import Device
from kinesuit.link.events import Event, Health, Quaternion
from kinesuit.link.inbox import Inbox
from kinesuit.link.settings import Settings
from kinesuit.link.transports import Transport


class Link:
    """Get one from `kinesuit.connect`. It is read on its own thread, so no call waits unless it says so.

    `inbox`, `devices`, `locate` and `apply` are for Kinesuit's own use, and may change.
    """

    def __init__(self, transport: Transport | None = None) -> None:
        self.inbox = Inbox()
        self._devices = [Device(transport, self.inbox.deliver)] if transport else []

    def orientation(self, sensor: str) -> Quaternion | None:
        """The newest w, x, y, z from the sensor's axes to east-north-up, or None if the sensor is absent."""
        return self.inbox.orientations.get(sensor)

    def sensors(self) -> dict[str, Health]:
        """The latest health of every sensor heard of, by name."""
        return dict(self.inbox.health)

    def events(self, timeout: float = 0) -> list[Event]:
        """Take the events so far, oldest first, waiting up to `timeout` seconds if there are none.

        Only the newest 50,000 are kept for a program that does not take them.
        """
        return self.inbox.take(timeout)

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
        self.apply(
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

    def apply(self, settings: Settings) -> None:
        for device in self._devices:
            device.configure(settings)
