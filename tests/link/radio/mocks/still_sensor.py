from rig import exists

from core import messages
from core.sample import Chips


class SensorArray(Chips):
    """One sensor, lying still. A file called `fault` makes it fail."""

    def __init__(self, board, buses):
        self._board = board

    def poll(self, report_rate_hz, sink):
        if exists("fault"):
            raise MemoryError
        sink.on_sample(0, messages.CHIP_LSM6DSV, self._board.now_us(), (0, 0, 0), (0, 0, 9.81), None)
