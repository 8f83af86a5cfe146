"""Firmware behind a pseudo-terminal, where pyserial finds it just as it would a board. Needs POSIX."""

import os
import tty
from collections.abc import Iterator
from contextlib import contextmanager

from kinesuit.link.transports import Program


@contextmanager
def serial_port_of(program: Program) -> Iterator[str]:
    """Runs the firmware for the length of the block, and yields its port's name."""
    board_end, host_end = os.openpty()
    try:
        tty.setraw(host_end)
        with program.start(board_end, board_end) as process:
            try:
                yield os.ttyname(host_end)
            finally:
                process.kill()
    finally:
        os.close(board_end)
        os.close(host_end)
