"""An ESP32, ESP32-S3 or Pico 2 W. A radio node speaks on its USB port too."""

import os
from binascii import crc32
from time import ticks_us

import machine

from boards.console import Console
from boards.files import FileBoard
from core import messages

TYPE_CHECKING = False
if TYPE_CHECKING:
    from boards.battery import Battery
    from radios.line import Line

_ESP32_HERTZ = 240_000_000
# While it is on the air and nobody has spoken on USB, only one frame in these goes there too.
_FRAMES_A_BECKON = 8
_KINDS = {
    "ESP32": messages.BOARD_ESP32,
    "ESP32D2WD": messages.BOARD_ESP32,
    "ESP32UNICORE": messages.BOARD_ESP32,
    "ESP32PICO": messages.BOARD_ESP32,
    "ESP32S3": messages.BOARD_ESP32S3,
    "RP2350": messages.BOARD_PICO2W,
}


class Microcontroller(FileBoard):
    storage_folder = "."

    def __init__(self) -> None:
        chip = os.uname().machine.split()[-1].replace("-", "")
        for family in ("ESP32S3", "ESP32PICO"):  # the rest is its package or its memory
            chip = family if chip.startswith(family) else chip
        if chip not in _KINDS:
            raise ValueError(f"Kinesuit runs on the ESP32, ESP32-S3 and Pico 2 W, and this is the {chip}.")
        self.kind = _KINDS[chip]
        self.serial_number = crc32(machine.unique_id()) or 1
        if self.kind != messages.BOARD_PICO2W:
            machine.freq(_ESP32_HERTZ)  # it starts at 160 MHz
        self.line: Line | None = None
        self.cell: Battery | None = None
        self._unwritten = 0
        self.reserve_bytes = 0
        self._reserve: bytearray | None = None
        self.now_us = ticks_us  # type: ignore[method-assign, assignment]
        self.console = Console(self.now_us, has_uart=self.kind != messages.BOARD_PICO2W)

    def service(self) -> None:
        """Call on every turn of the main loop."""
        if self.console.waiting:
            self.console.flush()
        if self.line is not None:
            self.line.service(self.now_us())

    def battery(self) -> tuple[int, int]:
        return (0, 0) if self.cell is None else self.cell.measure()

    def read(self) -> bytes:
        data = self.console.read() or (b"" if self.line is None else self.line.read())
        # Floats soon leave no long gap in a small heap. A command may need one, so one is kept for it.
        if data:
            self._reserve = None
        elif self._reserve is None:
            try:
                self._reserve = bytearray(self.reserve_bytes)
            except MemoryError:
                self._reserve = bytearray()
        return data

    def write(self, frame: bytes) -> int:
        """A whole frame or nothing. A full USB port never holds the radio back."""
        on_air = self.line is not None and self.line.write(frame)
        if on_air and not self.console.spoken_to:
            self._unwritten = (self._unwritten + 1) % _FRAMES_A_BECKON
            if self._unwritten:
                return len(frame)
        return len(frame) if self.console.write(frame) or on_air else 0
