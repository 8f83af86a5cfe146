"""A link to firmware that phones feed."""

import threading
import time
from contextlib import ExitStack, suppress

from kinesuit.errors import KinesuitError
from kinesuit.link.link import Link
from kinesuit.link.phones.server import PhoneServer
from kinesuit.link.phones.timeline import Batch, PhoneTimeline
from kinesuit.link.recording import SampleFeed
from kinesuit.link.recording.injection import Injection
from kinesuit.link.segments import Segment
from kinesuit.link.settings import Settings
from kinesuit.link.transports import Transport

_TICK_SECONDS = 0.05


class PhoneLink(Link):
    """Its clock is the host's, from when it was opened."""

    def __init__(self, transport: Transport, address: tuple[str, int], settings: Settings) -> None:
        super().__init__(transport)
        self._timeline, self._lock, self._arrived = PhoneTimeline(), threading.Lock(), threading.Event()
        self._closing = False
        with ExitStack() as undo:
            undo.callback(super().close)
            self._injection = Injection(self.devices()[0], SampleFeed([], 0, ()), settings)
            self._origin = time.perf_counter()
            self._server = PhoneServer(address, self._take)
            undo.pop_all()
        self.url = self._server.url
        self._feeder = threading.Thread(target=self._feed, name="feed firmware", daemon=True)
        self._feeder.start()

    def sending(self) -> list[Segment]:
        with self._lock:
            return self._timeline.sending(self._now())

    @property
    def fault(self) -> str:
        return (
            super().fault
            if self.finished or self.sending()
            else "No phone is sending. Scan the code, and tap Start."
        )

    @property
    def bad_frames(self) -> int:
        return super().bad_frames + self._server.bad_posts

    @property
    def lost_frames(self) -> int:
        return super().lost_frames + self._timeline.dropped

    def close(self) -> None:
        self._closing = True
        self._server.close()
        self._feeder.join(0.5)
        if not self._feeder.is_alive():
            self._injection.end()
        super().close()

    def _now(self) -> float:
        return time.perf_counter() - self._origin

    def _take(self, batch: Batch) -> bool:
        with self._lock:
            self._arrived.set()
            return self._timeline.add(batch, self._now())

    def _feed(self) -> None:
        with suppress(KinesuitError):  # the device reports it as the link's fault
            while not self._closing:
                self._arrived.wait(_TICK_SECONDS)
                with self._lock:
                    self._arrived.clear()
                    samples, until = self._timeline.take(self._now()), self._timeline.time
                self._injection.send(samples, until)
