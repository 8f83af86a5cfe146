"""The node's firmware under CPython, on a board whose clock, sensor and radio are simulated."""

import math
import sys
from collections import deque
from collections.abc import Callable
from pathlib import Path

from kinesuit.bundled_files import NODE
from kinesuit.link.events import Vector
from kinesuit.link.wire.messages import Segment

sys.path.append(str(NODE))
sys.path.append(str(Path(__file__).with_name("board_modules")))

from core import messages as m
from core.board import Board
from core.node import Node
from core.sample import Chips, SampleSink
from core.settings import Settings
from core.settings.storage import Storage
from radios.line import Line
from radios.radio import EVERYONE, Radio

SPIN = 6.0
"""rad/s about the vertical. Rounding on the wire then blurs the time that an orientation tells by 0.2 ms."""
_SAMPLE_SECONDS = 0.01

Reading = tuple[Vector, Vector, Vector | None]


def spinning(time: float) -> Reading:
    return (0, 0, SPIN), (0, 0, 9.81), (20 * math.sin(SPIN * time), 20 * math.cos(SPIN * time), -40)


class SimulatedNode(Board, Chips, Radio):
    def __init__(
        self,
        number: int,
        segment: str,
        key: bytes,
        true_time: Callable[[], float],
        transmit: Callable[[bytes], None],
        drift: float = 0.0,
        clock_start_us: int = 0,
    ) -> None:
        self.serial_number = number
        self.reading: Callable[[float], Reading] = spinning
        self.paused_until = 0.0
        self._key, self._true_time, self._transmit, self._drift = key, true_time, transmit, drift
        self._slots: dict[int, bytes] = {}
        self._inbox: deque[bytes] = deque(maxlen=8)
        settings = Settings()
        settings.set(m.SETTING_SEGMENT, 0, Segment[segment.upper()])
        # This filter has no memory, so its orientations tell the time whatever the clock's drift.
        settings.set(m.SETTING_FILTER, 0, m.FILTER_GYRO_FREE)
        settings.set(m.SETTING_AVERAGE_WINDOW, 0, 1)
        Storage(self).store(settings)
        self.reboot(0, clock_start_us)

    def reboot(self, seconds: float, clock_start_us: int = 0) -> None:
        self.paused_until = self._true_time() + seconds
        self._booted, self._clock_start_us = self.paused_until, clock_start_us
        self._firmware: Node | None = None

    def step(self) -> None:
        if self._true_time() < self.paused_until:
            return
        if not self._firmware:
            self._inbox.clear()
            self._sampled = self._true_time()
            self.line = Line(self, self._key, self.serial_number)
            self._firmware = Node(self, self)
        self.line.service(self.now_us())
        self._firmware.step()

    def hear(self, datagram: bytes) -> None:
        self._inbox.append(datagram)

    def now_us(self) -> int:
        return self._clock_us(self._true_time())

    def read(self) -> bytes:
        return self.line.read()

    def write(self, frame: bytes) -> int:
        self.line.write(frame)
        return len(frame)  # the console takes what the radio cannot

    def load(self, slot: int) -> bytes:
        return self._slots.get(slot, b"")

    def save(self, slot: int, data: bytes) -> bool:
        self._slots[slot] = data
        return True

    def poll(self, report_rate_hz: int, sink: SampleSink) -> None:
        """As from a FIFO whose newest sample is of this instant."""
        now = self._true_time()
        for age in reversed(range(max(round((now - self._sampled) / _SAMPLE_SECONDS), 1))):
            time = now - age * _SAMPLE_SECONDS
            sink.on_sample(0, m.CHIP_ICM45686, self._clock_us(time), *self.reading(time))
        self._sampled = now

    def send(self, peer: bytes, datagram: bytes | bytearray) -> None:
        self._transmit(bytes(datagram))

    def receive(self) -> tuple[bytes, bytes] | None:
        return (EVERYONE, self._inbox.popleft()) if self._inbox else None

    def _clock_us(self, time: float) -> int:
        return (self._clock_start_us + round((time - self._booted) * (1 + self._drift) * 1e6)) % 2**32
