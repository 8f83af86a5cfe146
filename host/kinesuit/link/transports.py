"""Byte streams to and from a device: a serial port, a child process, or a saved stream."""

import os
import re
import subprocess
import sys
import tempfile
import time
from abc import ABC, abstractmethod
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import serial

from kinesuit.errors import KinesuitError
from kinesuit.link.ports import port_remedy, resets_on_opening
from kinesuit.link.wire.clock import signed_difference
from kinesuit.link.wire.framing import Decoder

USUAL_BAUD = 115_200
_CHUNK_SIZE = 65536
_WINDOWS_PORT = re.compile(r"(\\\\\.\\)?COM\d+", re.IGNORECASE)


class Transport(ABC):
    name: str

    @abstractmethod
    def read(self) -> bytes:
        """Wait a short while for bytes. Raises EOFError at a stream's end, and OSError on a fault."""

    @abstractmethod
    def write(self, data: bytes) -> None: ...

    def interrupt(self) -> None:  # noqa: B027
        """Make other threads' reads and writes return, so that `close` is safe."""

    @abstractmethod
    def close(self) -> None: ...


def looks_like_port(name: str) -> bool:
    return name.startswith("/dev/") or bool(_WINDOWS_PORT.fullmatch(name)) or Path(name).is_char_device()


def require_port(name: str) -> None:
    if not looks_like_port(name):
        raise KinesuitError(f"{name!r} is not a serial port, such as /dev/ttyACM0 or COM3.")


class SerialPort(Transport):
    def __init__(self, port: str, baud: int = USUAL_BAUD) -> None:
        """USB ports ignore the baud rate."""
        self.name = port
        try:
            self._port = serial.Serial(None, baud, timeout=0.1, write_timeout=10, exclusive=True)
            self._port.port = port
            # An ESP32 is held in reset while RTS is on without DTR, and Windows moves the two apart in time.
            self._orders_lines = sys.platform == "win32" and resets_on_opening(port)
            if self._orders_lines:
                self._port.dtr = self._port.rts = False
            self._port.open()
            if self._orders_lines:
                self._port.dtr = True
                self._port.rts = True
        except (OSError, ValueError) as error:
            raise KinesuitError(
                f"Cannot open the port {port}: {port_remedy(port, error) or error}"
            ) from error

    def set_baud(self, baud: int) -> None:
        try:
            self._port.baudrate = baud
        except (OSError, ValueError) as error:
            raise KinesuitError(f"The port {self.name} cannot run at {baud} baud: {error}") from error

    def read(self) -> bytes:
        first = self._port.read(1)
        return first + self._port.read(self._port.in_waiting)

    def write(self, data: bytes) -> None:
        self._port.write(data)

    def interrupt(self) -> None:
        self._port.cancel_read()
        self._port.cancel_write()

    def close(self) -> None:
        if self._orders_lines:
            with suppress(OSError):  # it may have been unplugged
                self._port.rts = False
                self._port.dtr = False
        self._port.close()


@dataclass(frozen=True)
class Program:
    """Firmware that speaks on its standard input and output."""

    command: Sequence[str]
    non_blocking: bool = True
    """Whether it needs them made so, being unable to do that itself."""

    def start(self, stdin: int, stdout: int, stderr: int | None = None) -> subprocess.Popen[bytes]:
        if self.non_blocking:
            os.set_blocking(stdin, False)
            os.set_blocking(stdout, False)
        # In a session of its own, Ctrl-C reaches only the host, which then ends it in good order.
        return subprocess.Popen(
            self.command, stdin=stdin, stdout=stdout, stderr=stderr, start_new_session=True
        )


class ChildProcess(Transport):
    def __init__(self, program: Program, name: str) -> None:
        self.name = name
        child_input, self._to_child = os.pipe()
        self._from_child, child_output = os.pipe()
        self._complaints = tempfile.TemporaryFile()  # noqa: SIM115
        try:
            self._process = program.start(child_input, child_output, self._complaints.fileno())
        finally:
            os.close(child_input)
            os.close(child_output)

    def read(self) -> bytes:
        if data := os.read(self._from_child, _CHUNK_SIZE):
            return data
        self._complaints.seek(0)
        raise OSError(f"it stopped. {self._complaints.read().decode(errors='replace')[-2000:]}".strip())

    def write(self, data: bytes) -> None:
        while data:
            data = data[os.write(self._to_child, data) :]

    def interrupt(self) -> None:
        self._process.kill()
        self._process.wait()

    def close(self) -> None:
        self.interrupt()
        os.close(self._to_child)
        os.close(self._from_child)
        self._complaints.close()


class SavedStream(Transport):
    """What a device once sent, such as `replay`'s stream.bin."""

    def __init__(self, path: Path, real_time: bool) -> None:
        self.name = path.name
        self._file = path.open("rb")
        self._real_time = real_time
        self._decoder = Decoder()
        self._last_frame_us: int | None = None
        self._due = time.monotonic()

    def read(self) -> bytes:
        if not (data := self._file.read(64 if self._real_time else _CHUNK_SIZE)):
            raise EOFError
        if self._real_time:
            for frame in self._decoder.feed(data):
                if self._last_frame_us is not None:
                    self._due += min(
                        max(signed_difference(frame.time_us, self._last_frame_us) / 1e6, 0), 0.25
                    )
                self._last_frame_us = frame.time_us
            time.sleep(max(self._due - time.monotonic(), 0))
        return data

    def write(self, data: bytes) -> None:
        raise OSError("a saved stream takes no commands")

    def close(self) -> None:
        self._file.close()
