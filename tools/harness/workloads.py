"""Heavy loads for the host: a whole suit's bytes, and a very long snake."""

import numpy as np

from kinesuit.link.events import Orientations
from kinesuit.link.firmware.replay import run_feed
from kinesuit.link.wire.framing import Decoder
from kinesuit.link.wire.interpreter import Interpreter
from kinesuit.motion.body import guided_movement
from kinesuit.sim.wearer import VirtualSuit
from kinesuit.snake.trail import ENTRIES_A_LINK, ENTRY_SPACING, Trail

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


def coiled(links: int = 1000) -> Trail:
    """The head faces north from near the south wall, and the body lies in rows across the north half."""
    rows = [(x * (-1) ** y, y) for y in range(17) for x in (15, -15)]
    corners = np.array([(0, -15), (0, -17), (15, -17), *rows], float)
    along = np.concatenate([[0], np.cumsum(np.linalg.norm(np.diff(corners, axis=0), axis=1))])
    wanted = np.arange(links * ENTRIES_A_LINK) * ENTRY_SPACING
    return Trail(np.column_stack([*(np.interp(wanted, along, axis) for axis in corners.T), 0 * wanted]))
