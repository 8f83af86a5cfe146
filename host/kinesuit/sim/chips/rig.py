"""Runs the real firmware, drivers and all, on modelled buses and in simulated time.

The firmware's board passes every bus transfer, and its bytes for the host, over its standard input and
output. A request is five bytes (kind, bus, address, bytes out, bytes in) and then the bytes out. A reply is
the outcome, the number of bytes in, the time in four bytes, and then those bytes. Time moves only between
the two, so a run gives the same result on any computer.
"""

import struct
import subprocess
import time
from collections import deque
from collections.abc import Sequence
from enum import IntEnum
from typing import Self

from kinesuit.errors import KinesuitError
from kinesuit.link.firmware import rig_command
from kinesuit.link.transports import Transport
from kinesuit.sim.chips.bus import BusOutcome, I2cBus

_REQUEST_SIZE = 5
_REPLY = struct.Struct("<BBI")
_IDLE_STEP = 500
_SECONDS_A_READ = 0.01


class _Request(IntEnum):
    TRANSFER = 0
    CLEAR = 1
    SEND = 2
    """Bytes for the host. It alone has no reply."""
    WORKED = 3
    """Ends a step of the main loop, as IDLED does. The reply holds bytes from the host."""
    IDLED = 4


class Rig(Transport):
    """Call `run`, or hand it to a link, whose reads then run it no faster than real time."""

    def __init__(
        self, firmware: str, buses: Sequence[I2cBus], overhead: float = 10, clock_start: int = 0
    ) -> None:
        """`overhead` is the processor's µs for each transfer. The board's clock starts at `clock_start`."""
        self.name = f"the {firmware} firmware"
        self.now = 0.0
        """In µs. Adding to it pauses the firmware while the chips carry on."""
        self.bus_time = 0.0
        """The µs that the firmware has spent on its buses."""
        self._buses = buses
        self._overhead = overhead
        self._clock_start = clock_start
        self._from_host: deque[int] = deque()
        self._read_at = 0.0

        self._process = subprocess.Popen(
            rig_command(firmware), stdin=subprocess.PIPE, stdout=subprocess.PIPE, start_new_session=True
        )
        assert self._process.stdin and self._process.stdout
        self._requests, self._replies = self._process.stdout, self._process.stdin
        self._reply(len(buses))  # unasked, to begin with

    def run(self, seconds: float) -> bytes:
        """What the firmware sends in this time, and until its main loop next comes round."""
        end = self.now + seconds * 1e6
        sent = bytearray()
        while True:
            kind, bus, address, out_size, in_size = self._receive(_REQUEST_SIZE)
            out = self._receive(out_size)
            if kind == _Request.SEND:
                sent += out
            elif kind == _Request.TRANSFER:
                outcome, data, duration = self._buses[bus].transfer(self.now, address, out, in_size)
                self._spend(duration)
                self._reply(outcome, data)
            elif kind == _Request.CLEAR:
                self._spend(self._buses[bus].clear())
                self._reply(BusOutcome.OK)
            else:
                if kind == _Request.IDLED:
                    self.now += _IDLE_STEP - self.now % _IDLE_STEP
                waiting = range(min(len(self._from_host), in_size))
                self._reply(BusOutcome.OK, bytes(self._from_host.popleft() for _ in waiting))
                if self.now >= end:
                    return bytes(sent)

    def read(self) -> bytes:
        time.sleep(max(self._read_at + _SECONDS_A_READ - time.monotonic(), 0))
        self._read_at = time.monotonic()
        try:
            return self.run(_SECONDS_A_READ)
        except KinesuitError as error:
            raise OSError("it stopped") from error

    def write(self, data: bytes) -> None:
        self._from_host += data

    def close(self) -> None:
        self._process.kill()
        self._process.communicate()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _spend(self, duration: float) -> None:
        self.now += duration + self._overhead
        self.bus_time += duration + self._overhead

    def _receive(self, size: int) -> bytes:
        if len(data := self._requests.read(size)) < size:
            raise KinesuitError(f"The rig lost {self.name}, which stopped")
        return data

    def _reply(self, outcome: int, data: bytes = b"") -> None:
        self._replies.write(
            _REPLY.pack(outcome, len(data), (self._clock_start + int(self.now)) % 2**32) + data
        )
        self._replies.flush()
