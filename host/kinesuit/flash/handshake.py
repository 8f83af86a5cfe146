"""Asking a board what it runs, before flashing and after."""

import re
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress

from kinesuit.errors import KinesuitError
from kinesuit.flash.boards import HUBS, TITLES
from kinesuit.link.device import Device
from kinesuit.link.ports import Port, find_ports, name_now
from kinesuit.link.transports import SerialPort
from kinesuit.link.wire import messages
from kinesuit.link.wire.messages import Board, Identity

BOOT_SECONDS = 30.0
LISTEN_SECONDS = 1.5
"""Firmware that is running sends something four times a second."""

_TRACEBACK = re.compile(rb"Traceback \(most recent call last\):\r?\n(?: .*\n)+\S.*\n")
_KEPT_BYTES = 8192
_NUDGE_SECONDS = 6.0
_START_AGAIN = b"\rimport main\r"


@contextmanager
def _overheard(port: str, seconds: float, is_node: bool = False) -> Iterator[tuple[Device, str]]:
    """The device once it has sent a frame or `seconds` have passed, and any crash that it printed.

    No command is sent: a byte of one could be taken for Ctrl-C by a node that is still starting.
    """
    console = bytearray()

    def keep(data: bytes) -> None:
        console[:] = (console + data)[-_KEPT_BYTES:]

    def has_spoken() -> bool:
        return device.heard or bool(_TRACEBACK.search(bytes(console)))

    with closing(Device(SerialPort(port), lambda _: None, keep)) as device:
        if is_node and not device.wait_for(has_spoken, _NUDGE_SECONDS):
            device.transport.write(_START_AGAIN)  # it may have crashed to its prompt before the port was open
        device.wait_for(has_spoken, seconds)
        crash = _TRACEBACK.search(bytes(console))
        yield device, crash[0].decode(errors="replace").replace("\r", "").strip() if crash else ""


def identify(port: str) -> Identity | None:
    """None unless Kinesuit's firmware is running there."""
    with _overheard(port, LISTEN_SECONDS) as (device, _):
        return device.hello() if device.heard else None


def _names_now(port: Port | None) -> list[str]:
    """Where a board may be after a reboot, which can rename its port. None is a Teensy that had none."""
    if port is None:
        return [found.name for found in find_ports() if found.kind == "teensy"]
    return [name_now(port.name, port.serial_number)]


def confirm(port: Port | None, board: Board) -> tuple[str, Identity]:
    """Wait for the new firmware to start, and return its port and its answer to Hello."""
    deadline = time.monotonic() + BOOT_SECONDS
    problem = "Its port did not come back."
    while (left := deadline - time.monotonic()) > 0:
        for name in _names_now(port):
            identity, crash = None, ""
            try:
                with _overheard(name, left, board not in HUBS) as (device, crash):
                    identity = device.hello() if device.heard else None
                problem = f"{name} is silent."
            except (KinesuitError, OSError) as error:  # ports come and go during a reboot
                problem = str(error)
            if identity:
                _check(identity, board)
                return name, identity
            if crash:
                raise KinesuitError(f"The firmware is on the board, but stopped as it started:\n{crash}")
        time.sleep(0.2)
    check = f" Check that it is a {TITLES[board]}." if board in HUBS else ""
    raise KinesuitError(
        f"The firmware was written, but does not answer. {problem}\n"
        f"Unplug the board, plug it in again, and run `kinesuit doctor`.{check}"
    )


def _check(identity: Identity, board: Board) -> None:
    if (identity.board, identity.revision) != (board, messages.FIRMWARE_REVISION):
        title = "another board"
        with suppress(ValueError, KeyError):
            title = TITLES[Board(identity.board)]
        raise KinesuitError(
            f"What answered is {title} with firmware revision {identity.revision}, not the {TITLES[board]} "
            f"with revision {messages.FIRMWARE_REVISION}. Unplug any other boards, and flash again."
        )
