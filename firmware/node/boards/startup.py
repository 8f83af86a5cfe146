"""Starts a real board, and keeps it running."""

import sys
import time

import machine

from boards.collector import Collector
from boards.microcontroller import Microcontroller
from boards.watchdog import Watchdog

TYPE_CHECKING = False
if TYPE_CHECKING:
    from core.node import Node
    from radios.bridge import Bridge

_FAULT_PAUSE_MS = 2000
_LONGEST_SLEEP_US = 10_000  # the console holds only 22 ms of input
_SLEEP_WHILE_WRITING_US = 300


def run() -> None:
    """Ends only for the prompt: when that is asked for, or when the board cannot start."""
    board = Microcontroller()
    watchdog = Watchdog(board.kind)
    try:
        _keep_running(board, _assemble(board, watchdog), watchdog)
    finally:
        watchdog.release()
    machine.reset()


def _assemble(board: Microcontroller, watchdog: Watchdog) -> "Node | Bridge":
    from boards.assembly import assemble

    return assemble(board, watchdog.feed)


def _keep_running(board: Microcontroller, program: "Node | Bridge", watchdog: Watchdog) -> None:
    collector = Collector(board.kind)
    try:
        while not program.wants_reboot():
            watchdog.feed()
            board.service()
            if program.step():
                collector.note_work()
            spare_us = program.spare_us()
            if spare_us > 0:
                longest_us = _SLEEP_WHILE_WRITING_US if board.console.waiting else _LONGEST_SLEEP_US
                time.sleep_us(spare_us if spare_us < longest_us else longest_us)
    except Exception as fault:
        sys.print_exception(fault)
        for _ in range(_FAULT_PAUSE_MS // 10):
            time.sleep_ms(10)
            board.console.read()  # so that a board which keeps failing can still be flashed
