"""Under MicroPython or CPython, does for the node's core what hub.cpp does for the hub's."""

# ruff: noqa: PTH123
import struct
import sys

sys.path.insert(0, sys.argv[1])

from core.board import Board
from core.messages import CHIP_LSM6DSV
from core.node import Node
from core.sample import Chips, SampleSink

_SECOND_SLOT, _RECEIVE, _THROTTLE, _PLUG_IN = 1, 2, 3, 4


class ScriptedBoard(Board):
    def __init__(self) -> None:
        self.clock_us = 0xFFF00000
        self.write_size = 0xFFFF
        self.input = b""
        self.slots = [b"", b""]
        self.sent: list[bytes] = []

    def now_us(self) -> int:
        return self.clock_us

    def read(self) -> bytes:
        data, self.input = self.input[:512], self.input[512:]
        return data

    def write(self, frame: bytes) -> int:
        if self.write_size:
            self.sent.append(frame[: self.write_size])
        return min(len(frame), self.write_size)

    def load(self, slot: int) -> bytes:
        return self.slots[slot]

    def save(self, slot: int, data: bytes) -> bool:
        self.slots[slot] = data
        return True


class StillChips(Chips):
    count = 0

    def poll(self, report_rate_hz: int, sink: SampleSink) -> None:
        for sensor in range(self.count):
            sink.on_sample(sensor, CHIP_LSM6DSV, board.now_us(), (0.0, 0.0, 0.0), (0.0, 0.0, 9.81), None)


board, chips = ScriptedBoard(), StillChips()
node = Node(board, chips)
with open("script.bin", "rb") as script, open("sent.bin", "wb") as sent:
    while header := script.read(3):
        step, size = struct.unpack("<BH", header)
        data = script.read(size)
        if step == _RECEIVE:
            board.input = data
        elif step == _THROTTLE:
            (board.write_size,) = struct.unpack("<H", data)
        elif step == _PLUG_IN:
            chips.count = data[0]
        else:
            board.slots[step] = data
        if step <= _SECOND_SLOT or node.wants_reboot():
            node = Node(board, chips)
        while node.step() or board.sent:
            sent.write(b"".join(board.sent))
            board.sent.clear()
        board.clock_us = (board.clock_us + 60_000) & 0xFFFFFFFF
