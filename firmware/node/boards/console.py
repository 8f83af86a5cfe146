"""MicroPython's console as a stream of bytes, which mpremote can still break into."""

import select
import sys
from time import sleep_us

import machine

from core.sample import CLOCK_MASK, elapsed_us

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

_USUAL_BAUD = 115_200
_UART_FIFO_SIZE = 128
_WAITING_SIZE = 256
_READ_SIZE = 256
_LEAST_WRITE_SIZE = 64  # each write costs the same, however short

_CTRL_C = 3
_ENTER = 13
# Enter and then Ctrl-C ask for the prompt, but only where they cannot be part of a frame or of noise.
_QUIET_AFTER_FRAME_US = 50_000
_QUIET_AFTER_ANYTHING_US = 1_000_000


class Console:
    def __init__(self, now_us: "Callable[[], int]", has_uart: bool) -> None:
        self._now_us = now_us
        self._byte_us = _byte_time_us(_USUAL_BAUD) if has_uart else 0
        self.waiting = bytearray()
        self._backlog_us = 0  # how long the UART's FIFO needed to empty, when last flushed
        self._flushed_us = self._now_us()
        self._heard_us = self._flushed_us - _QUIET_AFTER_ANYTHING_US
        self.spoken_to = False
        self._mid_frame = False
        self._entered = False
        self._byte = bytearray(1)
        self._readable = select.poll()
        self._readable.register(sys.stdin, select.POLLIN)
        self._writable = select.poll()
        self._writable.register(sys.stdout, select.POLLOUT)

    def read(self) -> bytes:
        """Raises KeyboardInterrupt for the prompt, leaving it the bytes that follow."""
        for _ in self._readable.ipoll(0):  # unlike `poll`, it allocates nothing
            return self._read_waiting()
        return b""

    def _read_waiting(self) -> bytes:
        quiet_us = elapsed_us(self._heard_us, self._now_us())
        needed_us = _QUIET_AFTER_ANYTHING_US if self._mid_frame else _QUIET_AFTER_FRAME_US
        may_enter = self._entered or not 0 <= quiet_us < needed_us
        data, byte, poll, take = bytearray(), self._byte, self._readable.ipoll, sys.stdin.buffer.readinto
        # The console cannot say how much is waiting, and a longer read would block.
        for count in range(_READ_SIZE):
            if not take(byte):
                break
            if may_enter:
                if self._entered and byte[0] == _CTRL_C:
                    self.set_baud(_USUAL_BAUD)
                    raise KeyboardInterrupt
                may_enter = self._entered = byte[0] == _ENTER
            data += byte
            if count & 15 == 15:
                self.flush()  # at a bridge's speed, the UART's FIFO lasts 1.4 ms
            for _ in poll(0):
                break
            else:
                break
        self._heard_us, self._mid_frame, self.spoken_to = self._now_us(), byte[0] != 0, True
        return bytes(data)

    def write(self, frame: bytes) -> bool:
        """False if there is no room for it."""
        if len(self.waiting) >= _WAITING_SIZE:
            return False
        self.waiting += frame
        self.flush()
        return True

    def flush(self) -> None:
        waiting, byte_us = self.waiting, self._byte_us
        if not waiting:
            return
        room = len(waiting)
        if byte_us:
            # A write past the FIFO's end sleeps for a whole 10 ms tick, and nothing tells how full it is.
            now_us = self._now_us()
            backlog_us = self._backlog_us - ((now_us - self._flushed_us) & CLOCK_MASK)
            backlog_us = backlog_us if backlog_us > 0 else 0
            free = (_UART_FIFO_SIZE * byte_us - backlog_us) // byte_us
            if free < room:
                if free < _LEAST_WRITE_SIZE:
                    return
                room, waiting = free, waiting[:free]
            self._flushed_us, self._backlog_us = now_us, backlog_us + room * byte_us
        for _ in self._writable.ipoll(0):
            self.waiting[: sys.stdout.buffer.write(waiting) or 0] = b""
            return

    def set_baud(self, baud: int) -> None:
        """Waits until all that was written has left at the old speed."""
        if self._byte_us in (0, _byte_time_us(baud)):
            return
        sys.stdout.buffer.write(self.waiting)
        sleep_us(min(self._backlog_us + len(self.waiting) * self._byte_us, _UART_FIFO_SIZE * self._byte_us))
        try:
            machine.UART(0, baudrate=baud, timeout_char=10)  # that timeout is the console's own
        except OSError:  # having set the speed, it calls on a driver that the console's UART does not have
            pass
        self.waiting, self._backlog_us, self._byte_us = bytearray(), 0, _byte_time_us(baud)


def _byte_time_us(baud: int) -> int:
    return 10_000_000 // baud + 1
