"""Hearing Enter while a command gets on with its work."""

import os
import signal
import sys
import threading
from collections.abc import Callable
from contextlib import suppress


def on_enter(pressed: Callable[[], None]) -> bool:
    """Returns whether there is a keyboard. `pressed` is called on another thread."""
    if not (sys.stdin and sys.stdin.isatty()):
        return False
    if sys.platform != "win32":
        signal.signal(signal.SIGTTIN, signal.SIG_IGN)  # or reading would stop a job in the background

    def listen() -> None:
        with suppress(OSError):
            while os.read(sys.stdin.fileno(), 1024):
                pressed()

    threading.Thread(target=listen, daemon=True).start()
    return True
