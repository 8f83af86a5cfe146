"""The bytes that a device once sent."""

from collections.abc import Generator

from kinesuit.errors import KinesuitError
from kinesuit.link.events import Event
from kinesuit.link.link import Link
from kinesuit.link.transports import SavedStream
from kinesuit.link.wire.framing import Decoder
from kinesuit.link.wire.interpreter import Interpreter
from kinesuit.sources.kinds.stored import StoredSensors

MAX_STREAM_BYTES = 200_000_000


class StreamFile(StoredSensors):
    title = "Saved stream"
    settable = False

    def open_link(self, **settings: str | int | None) -> Link:
        return Link(SavedStream(self.path, real_time=True))

    def _look_ahead(self) -> tuple[list[Event], Generator[Event, None, None]]:
        path, interpret = self.path, Interpreter().interpret
        if path.stat().st_size > MAX_STREAM_BYTES:
            raise KinesuitError(f"{path.name} is larger than the limit of {MAX_STREAM_BYTES // 10**6} MB.")
        events = [event for frame in Decoder().feed(path.read_bytes()) for event in interpret(frame)]
        if not events:
            raise KinesuitError(f"{path.name} holds no Kinesuit frames with anything to show.")
        return events, (event for event in events)
