"""MicroPython's prompt on a board, through mpremote."""

import errno
import hashlib
import io
import time
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout, suppress
from typing import Any

from serial import SerialTimeoutException

from kinesuit.errors import KinesuitError
from kinesuit.flash.tools import require
from kinesuit.link.transports import SerialPort

WAKE_SECONDS = 12.0
"""Opening its port may restart an ESP32."""

_KNOCK = b"\r\x03\x02"  # Enter and Ctrl-C stop a program, ours included, and Ctrl-B asks for a fresh prompt
_KNOCK_SECONDS = 1.3  # a running node heeds a knock only after a second of quiet
_STALL_SECONDS = 10.0


class NoPromptError(KinesuitError):
    """The port opened, but MicroPython did not answer."""


class BoardPrompt:
    def __init__(self, transport: Any) -> None:
        self._transport = transport

    def evaluate(self, expression: str) -> Any:
        """`os` and `sys` are imported."""
        return self._transport.eval(expression)

    def exists(self, path: str) -> bool:
        return bool(self._transport.fs_exists(path))

    def read(self, path: str) -> bytes:
        """A small file. Empty if there is none."""
        return bytes(self.evaluate(f"open({path!r}, 'rb').read(4096)")) if self.exists(path) else b""

    def replace(self, path: str, contents: bytes) -> None:
        """As `write`, but a cut leaves the old file whole."""
        if not (self.exists(path) and self._holds(path, contents)):
            self.write(f"{path}.new", contents)
            self.evaluate(f"os.rename({path + '.new'!r}, {path!r})")

    def write(self, path: str, contents: bytes) -> None:
        """Unless it is there already. It is read back, since the console has no checksum of its own."""
        folders = path.split("/")[:-1]
        if self.exists(path):
            if self._holds(path, contents):
                return
        else:
            for folder in ("/".join(folders[: depth + 1]) for depth in range(len(folders))):
                if not self.exists(folder):
                    self._transport.fs_mkdir(folder)
        self._transport.fs_writefile(path, contents)
        if not self._holds(path, contents):
            raise KinesuitError(f"{path} was damaged on its way. Try another cable, and flash again.")

    def remove(self, path: str) -> None:
        if self.exists(path):
            self._transport.fs_rmfile(path)

    def reset(self) -> None:
        """Late enough that the port has been closed."""
        self._transport.exec_raw_no_follow("import machine, time\ntime.sleep_ms(200)\nmachine.reset()")

    def _holds(self, path: str, contents: bytes) -> bool:
        return bool(self._transport.fs_hashfile(path, "sha256") == hashlib.sha256(contents).digest())


@contextmanager
def open_prompt(port: str) -> Iterator[BoardPrompt]:
    """Stops whatever the board is running. No error quotes what was being sent, which may be secret."""
    require("mpremote")
    from mpremote.transport import TransportError
    from mpremote.transport_serial import SerialTransport

    try:
        transport = SerialTransport(port)
    except TransportError:
        SerialPort(port).close()  # mpremote does not say why, and this does
        raise KinesuitError(f"Cannot open the port {port}. Plug the board in again.") from None
    try:
        _wake(transport.serial, port)
        transport.serial.timeout = transport.serial.write_timeout = _STALL_SECONDS
        with redirect_stdout(io.StringIO()):  # on failing, it prints whatever the board last sent
            transport.enter_raw_repl()
        transport.exec("import os, sys")
        yield BoardPrompt(transport)
    except (TransportError, OSError) as error:
        if getattr(error, "errno", None) == errno.ENOSPC:
            raise KinesuitError(f"The board on {port} is full. Delete some of its files.") from None
        raise KinesuitError(
            f"The board on {port} stopped answering. Plug it in again, and flash again."
        ) from None
    finally:
        with suppress(OSError):  # the board may have gone
            transport.close()
        transport.serial.close()


def _wake(line: Any, port: str) -> None:
    """mpremote asks only once, which a board that is still starting does not hear."""
    line.timeout = line.write_timeout = 0.1
    heard, deadline, next_knock = b"", time.monotonic() + WAKE_SECONDS, 0.0
    while b">>> " not in heard:
        if (now := time.monotonic()) > deadline:
            raise NoPromptError(f"MicroPython does not answer on {port}.")
        if now > next_knock:
            next_knock = now + _KNOCK_SECONDS
            with suppress(SerialTimeoutException):  # a board with no firmware may not read its port
                line.write(_KNOCK)
        heard = heard[-4:] + line.read(256)
