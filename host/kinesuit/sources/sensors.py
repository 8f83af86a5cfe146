"""Any source as bare sensors and their jumps, for a game that needs no body, such as Snake."""

from collections.abc import Callable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor

from kinesuit.errors import KinesuitError
from kinesuit.link.events import Event, Health, Orientations
from kinesuit.link.link import Link
from kinesuit.link.segments import JUMPING_SENSORS, Segment
from kinesuit.link.wire import messages
from kinesuit.sources import power
from kinesuit.sources.feed import Feed
from kinesuit.sources.source import MotionSource

ENDED = "The recording has ended"


class Sensors:
    """This one has nothing to say, and no firmware to set."""

    label = ""
    fault = ""
    power = ""
    """The lowest battery and any overload, in a few words."""
    detector = ""
    """Empty where it cannot be chosen."""
    problem = ""
    """Why the last setting was not taken."""

    def read(self, elapsed: float) -> Sequence[Event]:
        return ()

    def choose_detector(self, name: str) -> None:
        """Returns at once."""

    def send_raw(self, wanted: bool) -> None:
        """Returns at once."""

    def close(self) -> None:
        """Undo the settings, and release the source."""


class LinkedSensors(Sensors):
    """Settings wait for the board's answer, so they are sent from another thread."""

    def __init__(self, link: Link, label: str, detector: str) -> None:
        self.label, self.detector = label, detector
        self._link = link
        self._sender = ThreadPoolExecutor(1)
        self._borrowing: Future[None] | None = None

    def read(self, elapsed: float) -> Sequence[Event]:
        link = self._link
        finished, events = link.finished, link.events()
        self.fault = link.fault or (ENDED if finished else "")
        self.power = power.summary(link.sensors().values())
        idle = not self._borrowing or self._borrowing.done()
        if self.detector and idle and any(isinstance(event, Health) for event in events):
            present = [name for name, health in link.sensors().items() if health.present]
            # Firmware seeks jumps only on a sensor that it knows to be on the head, trunk or pelvis.
            if (
                len(present) == 1
                and present[0].startswith("sensor_")
                and not {*JUMPING_SENSORS} & {*link.sensors()}
            ):
                self._borrowing = self._send(lambda: self._place(present[0], messages.Segment.HEAD))
        return events

    def choose_detector(self, name: str) -> None:
        if self.detector:
            self.detector = name
            self._send(lambda: self._link.configure(detector=name))

    def send_raw(self, wanted: bool) -> None:
        if self.detector:
            self._send(lambda: self._link.configure(raw=wanted))

    def close(self) -> None:
        if not self._link.fault:
            if self._borrowing:
                self._send(lambda: self._place(Segment.HEAD, messages.Segment.NONE))
            self._sender.shutdown()
        self._link.close()
        self._sender.shutdown(cancel_futures=True)

    def _place(self, sensor: str, segment: messages.Segment) -> None:
        """Nothing is stored on the board."""
        device, number = self._link.locate(sensor)
        device.command(messages.Configure, messages.Setting.SEGMENT, number, segment)

    def _send(self, setting: Callable[[], None]) -> Future[None]:
        def attempt() -> None:
            try:
                setting()
                self.problem = ""
            except KinesuitError as error:
                self.problem = str(error)

        return self._sender.submit(attempt)


class PosedSensors(Sensors):
    """The head of any motion source, as though it wore a sensor."""

    def __init__(self, source: MotionSource) -> None:
        self.label = source.label
        self._feed = Feed(source)

    def read(self, elapsed: float) -> Sequence[Event]:
        update = self._feed.advance(elapsed)
        self.fault = update.link_fault or (ENDED if update.finished else "")
        heads = [
            Orientations(p.time, {"head": tuple(p.rotation(Segment.HEAD).tolist())}) for p in update.poses
        ]
        return sorted([*heads, *update.jumps], key=lambda event: event.time)

    def close(self) -> None:
        self._feed.source.close()
