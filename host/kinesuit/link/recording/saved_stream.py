"""Reading a saved stream whole."""

from pathlib import Path

from kinesuit.errors import KinesuitError
from kinesuit.link.events import Event
from kinesuit.link.wire.framing import Decoder
from kinesuit.link.wire.interpreter import Interpreter

MAX_STREAM_BYTES = 200_000_000


def read_stream(path: Path) -> list[Event]:
    if path.stat().st_size > MAX_STREAM_BYTES:
        raise KinesuitError(f"{path.name} is larger than the limit of {MAX_STREAM_BYTES // 10**6} MB.")
    interpreter = Interpreter()
    events = [event for frame in Decoder().feed(path.read_bytes()) for event in interpreter.interpret(frame)]
    if not events:
        raise KinesuitError(f"{path.name} holds no Kinesuit frames with anything to show.")
    return events
