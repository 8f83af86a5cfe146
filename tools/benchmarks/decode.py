"""Orientations a second, from the hub's bytes to named events: ten sensors, checksums and health included."""

import gc
import timeit
from typing import Any

from kinesuit.link.events import Orientations
from kinesuit.link.firmware.replay import run_feed
from kinesuit.link.wire.framing import Decoder
from kinesuit.link.wire.interpreter import Interpreter
from kinesuit.motion.body import guided_movement
from kinesuit.sim.wearer import VirtualSuit

_READ_SIZE = 4096


def ten_sensor_stream(firmware: str = "hub") -> bytes:
    stream = bytearray()
    run_feed(VirtualSuit().record(guided_movement()).feed(), firmware, {}, lambda _: None, stream.extend)
    return bytes(stream)


def count_orientations(stream: bytes) -> int:
    decoder, interpreter, count = Decoder(), Interpreter(), 0
    for start in range(0, len(stream), _READ_SIZE):
        for frame in decoder.feed(stream[start : start + _READ_SIZE]):
            count += sum(
                len(e.quaternions) for e in interpreter.interpret(frame) if isinstance(e, Orientations)
            )
    return count


def measure() -> dict[str, Any]:
    stream = ten_sensor_stream()
    count = count_orientations(stream)
    times = sorted(timeit.repeat(lambda: count_orientations(stream), gc.enable, number=1, repeat=31))
    return {"value": count / times[15], "unit": "orientations a second", "bytes_each": len(stream) / count}
