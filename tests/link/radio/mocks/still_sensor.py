import time

import machine
from rig import exists
from uos import remove

from core import messages
from core.sample import Chips


class SensorArray(Chips):
    """One sensor, lying still. A file called `fault` makes it fail, `hang` stops it, and `slow` slows it."""

    def __init__(self, board, buses, thrift):
        self._board = board

    def poll(self, report_rate_hz, sink):
        if exists("fault"):
            raise MemoryError
        if exists("hang"):
            remove("hang")
            while True:
                time.sleep_ms(50)
                machine.bite_if_starved()
        if exists("slow"):
            time.sleep_ms(20)
        sink.on_sample(0, messages.CHIP_LSM6DSV, self._board.now_us(), (0, 0, 0), (0, 0, 9.81), None)
