"""Desktop MicroPython, on a standard input and output that its parent has made non-blocking."""

import select
import sys
import time

from boards.desktop import DesktopBoard
from core import messages
from core.sample import CLOCK_MASK


class UnixBoard(DesktopBoard):
    kind = messages.BOARD_DESKTOP_MICROPYTHON

    def __init__(self, storage_folder: str) -> None:
        super().__init__(storage_folder)
        self._start = time.ticks_us()  # type: ignore[attr-defined]
        self._input = open(sys.stdin.fileno(), "rb")  # noqa: SIM115
        self._output = open(sys.stdout.fileno(), "wb")  # noqa: SIM115
        self._arrivals = select.poll()
        self._arrivals.register(self._input, select.POLLIN)
        self._output_stuck = False

    def now_us(self) -> int:
        return int(time.ticks_us() - self._start) & CLOCK_MASK  # type: ignore[attr-defined]

    def read(self) -> bytes:
        data = self._input.read(512)  # None if nothing has arrived
        self.host_gone = self.host_gone or data == b""
        return data or b""

    def write(self, frame: bytes) -> int:
        try:
            sent = self._output.write(frame) or 0
        except OSError:
            self.host_gone, sent = True, 0
        self._output_stuck = sent < len(frame)
        return sent

    def idle(self) -> None:
        if self._output_stuck:
            time.sleep(0.001)
        else:
            self._arrivals.poll(2)
