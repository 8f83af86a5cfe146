"""A board whose clock, buses and host are all kept by the simulator.

kinesuit/sim/chips/rig.py is the other end, and lays out the requests and replies.
"""

import errno
import struct
import sys

from core.board import Board
from core.node import Node
from drivers.bus import Bus
from drivers.sensor_array import SensorArray

_TRANSFER, _CLEAR, _SEND, _WORKED, _IDLED = range(5)
_OK, _NO_ANSWER, _STUCK = range(3)
_LARGEST = 255


class RigBoard(Board):
    def __init__(self) -> None:
        self._now_us = 0
        self._from_host = b""
        self._slots = [b"", b""]
        self._replies = open(sys.stdin.fileno(), "rb")  # noqa: SIM115
        self._requests = open(sys.stdout.fileno(), "wb")  # noqa: SIM115

    def now_us(self) -> int:
        return self._now_us

    def read(self) -> bytes:
        data, self._from_host = self._from_host, b""
        return data

    def write(self, frame: bytes) -> int:
        self.ask(_SEND, 0, 0, frame[:_LARGEST], 0)
        return min(len(frame), _LARGEST)

    def load(self, slot: int) -> bytes:
        return self._slots[slot]

    def save(self, slot: int, data: bytes) -> bool:
        self._slots[slot] = data
        return True

    def end_step(self, worked: bool) -> None:
        self.ask(_WORKED if worked else _IDLED, 0, 0, b"", 0 if self._from_host else _LARGEST)
        self._from_host += self.take_reply()[1]

    def ask(self, request: int, bus: int, address: int, out: bytes, in_size: int) -> None:
        self._requests.write(bytes((request, bus, address, len(out), in_size)) + out)

    def take_reply(self) -> tuple[int, bytes]:
        self._requests.flush()
        header = self._replies.read(6)
        if not header:
            sys.exit()
        outcome, size, self._now_us = struct.unpack("<BBI", header)
        return outcome, self._replies.read(size)


class RigBus(Bus):
    def __init__(self, board: RigBoard, number: int) -> None:
        self._board = board
        self._number = number

    def writeto(self, address: int, data: bytes | bytearray) -> object:
        return self._transfer(address, bytes(data), 0)

    def readfrom_mem_into(self, address: int, register: int, buffer: bytearray | memoryview) -> None:
        buffer[:] = self._transfer(address, bytes((register,)), len(buffer))

    def clear(self) -> None:
        self._board.ask(_CLEAR, self._number, 0, b"", 0)
        self._board.take_reply()

    def _transfer(self, address: int, out: bytes, in_size: int) -> bytes:
        self._board.ask(_TRANSFER, self._number, address, out, in_size)
        outcome, data = self._board.take_reply()
        if outcome != _OK:
            raise OSError(errno.ETIMEDOUT if outcome == _STUCK else errno.EIO)
        return data


def run() -> None:
    board = RigBoard()
    buses: list[Bus] = [RigBus(board, number) for number in range(board.take_reply()[0])]
    while True:
        node = Node(board, SensorArray(board, buses))
        while not node.wants_reboot():
            board.end_step(node.step())
