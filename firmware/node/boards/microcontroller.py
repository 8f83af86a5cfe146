"""An ESP32, ESP32-S3 or Pico 2 W. A radio node speaks on its USB port too."""

import os
from binascii import crc32

import machine

from boards.console import Console
from boards.files import FileBoard
from boards.ticks import Clock
from core import messages

TYPE_CHECKING = False
if TYPE_CHECKING:
    from radios.line import Line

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
        self.line: Line | None = None
        self._clock = Clock()
        self.console = Console(self._clock, has_uart=self.kind != messages.BOARD_PICO2W)

    def now_us(self) -> int:
        return self._clock.now_us()

    def service(self) -> None:
        """Call on every turn of the main loop."""
        self.console.flush()
        if self.line:
            self.line.service(self._clock.now_us())

    def read(self) -> bytes:
        return self.console.read() or (self.line.read() if self.line else b"")

    def write(self, frame: bytes) -> int:
        """A whole frame or nothing. A full USB port never holds the radio back."""
        on_air = self.line is not None and self.line.write(frame)
        return len(frame) if self.console.write(frame) or on_air else 0
