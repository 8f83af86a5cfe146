"""The bytes that a device once sent."""

from collections.abc import Generator, Iterable
from itertools import takewhile

from kinesuit.errors import KinesuitError
from kinesuit.link.events import Event, Orientations
from kinesuit.link.link import Link
from kinesuit.link.transports import SavedStream
from kinesuit.link.wire.framing import Decoder
from kinesuit.link.wire.interpreter import Interpreter
from kinesuit.sources.kinds.stored import LOOK_AHEAD_SECONDS, StoredSensors

MAX_STREAM_BYTES = 200_000_000
_BYTES_AT_A_TIME = 1 << 14


class StreamFile(StoredSensors):
    title = "Saved stream"
    settable = False

    def open_link(self, **settings: str | int | None) -> Link:
        return Link(SavedStream(self.path, real_time=True))

    def _look_ahead(self) -> tuple[Iterable[Event], Generator[Event, None, None]]:
        path, window = self.path, self.choice.window
        if path.stat().st_size > MAX_STREAM_BYTES:
            raise KinesuitError(f"{path.name} is larger than the limit of {MAX_STREAM_BYTES // 10**6} MB.")
        if not (first := next((event for event in self._events() if isinstance(event, Orientations)), None)):
            raise KinesuitError(f"{path.name} holds no Kinesuit frames with anything to show.")
        until = (window[1] if window else first.time) + LOOK_AHEAD_SECONDS
        opening = takewhile(lambda e: not isinstance(e, Orientations) or e.time <= until, self._events())
        return opening, self._events()

    def _events(self) -> Generator[Event, None, None]:
        decoder, interpreter = Decoder(), Interpreter()
        with self.path.open("rb") as file:
            while data := file.read(_BYTES_AT_A_TIME):
                for frame in decoder.feed(data):
                    yield from interpreter.interpret(frame)
