"""Firmware that reads modelled chips through its own drivers, behind a pseudo-terminal. Needs POSIX."""

import os
import threading
import tty
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from queue import SimpleQueue

from kinesuit.sim.chips.chip import Chip
from kinesuit.sim.chips.icm45686 import Icm45686
from kinesuit.sim.chips.lsm6 import Lsm6dsv
from kinesuit.sim.chips.rig import Rig
from kinesuit.sim.chips.wiring import WiredSuit

FELT = (0, 0, 0, 0, 0, 9.81, 0, 20, -40)


class WiredBench:
    """Sensors 0 and 3 are there, and 2 is unplugged to begin with."""

    def __init__(
        self, firmware: str, felt: Callable[[int, float], Sequence[float]] = lambda _sensor, _time: FELT
    ) -> None:
        self.suit = WiredSuit(
            {n: (kind, partial(felt, n)) for n, kind in {0: Icm45686, 2: Lsm6dsv, 3: Lsm6dsv}.items()}
        )
        self.suit.imus[2].plugged = False
        self._rig = Rig(firmware, [self.suit.bus])
        self._board_end, self._host_end = os.openpty()
        tty.setraw(self._host_end)
        os.set_blocking(self._board_end, False)
        self.port = os.ttyname(self._host_end)
        self._changes: SimpleQueue[tuple[Chip, bool]] = SimpleQueue()
        self._running = True
        self._thread = threading.Thread(target=self._run)
        self._thread.start()

    def plug(self, sensor: int, plugged: bool) -> None:
        self._changes.put((self.suit.imus[sensor], plugged))

    def _run(self) -> None:
        with suppress(OSError):  # the firmware has stopped, which the host sees as silence
            self._carry()

    def _carry(self) -> None:
        while self._running:
            while not self._changes.empty():
                imu, plugged = self._changes.get()
                imu.plug_in(self._rig.now)
                imu.plugged = plugged
            with suppress(BlockingIOError):
                self._rig.write(os.read(self._board_end, 4096))
            sent = self._rig.read()
            with suppress(BlockingIOError):  # as on a UART, what the host has no room for is lost
                os.write(self._board_end, sent)

    def close(self) -> None:
        self._running = False
        self._thread.join()
        self._rig.close()
        os.close(self._board_end)
        os.close(self._host_end)
