"""Runs main.py as a board does: again after a reset, and with a prompt when it ends."""

import sys

import machine
from rig import SETUP, note

if not SETUP["real_drivers"]:
    sys.modules["drivers.sensor_array"] = __import__("still_sensor")

while True:
    try:
        __import__("main")
    except machine.Restart:
        sys.modules.pop("main", None)
    except (KeyboardInterrupt, Exception) as reason:
        sys.print_exception(reason)
        note("watchdog seconds", machine.watchdog_seconds())
        note("prompt")
        note("typed", sys.stdin.buffer.read(2))
        break
