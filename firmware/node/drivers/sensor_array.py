"""Every sensor on a board's buses.

A sensor's number is twice its port (see wiring.py), plus one if its address pin is high.
A port's magnetometer belongs to its even-numbered sensor.
"""

from core import messages as m
from core.board import Board
from core.sample import Chips, SampleSink, elapsed_us
from drivers.bus import Bus
from drivers.chip_types import SPEEDS, ImuType
from drivers.chips import IMUS
from drivers.imu import Imu
from drivers.wiring import Wiring

TYPE_CHECKING = False
if TYPE_CHECKING:
    from drivers.wiring import Place

# The buses are used one at a time, and carry this many sensors at 100 Hz with time left to report.
_MOST_LOAD = 12

# Polls keep step with a chip of the same rate, and so cannot tell where in the period its samples fall.
# Glances come one to two gaps apart. Steps of the golden ratio spread them over the period.
_GLANCE_GAP_US = 10_000
_GLANCE_STEP_US = 6181


class SensorArray(Chips):
    def __init__(self, board: Board, buses: "list[Bus]") -> None:
        """One to three buses. Nothing is sent on them before the first poll."""
        self._board = board
        self._wiring = Wiring(buses)
        self._imus: list[Imu | None] = [None] * m.MAX_SENSORS
        self._ever_found: set[int] = set()
        self._next_probe = 0
        self._glanced_sensor = 0
        self._glanced_us = 0
        self._glance_delay_us = 0

    def poll(self, report_rate_hz: int, sink: SampleSink) -> None:
        self._wiring.begin_round()
        speed, imus = self._speed_for(report_rate_hz), self._imus
        for sensor in range(m.MAX_SENSORS):
            imu = imus[sensor]
            if imu:
                if imu.poll(speed, sink):
                    self.between_polls(self._board.now_us())  # a full bus has no other time
                else:
                    imus[sensor] = None
            if sensor == self._next_probe:
                self._probe(sensor)
        self._next_probe = (self._next_probe + 1) % m.MAX_SENSORS
        self.bus_faults = self._wiring.faults

    def between_polls(self, now_us: int) -> None:
        if 0 <= elapsed_us(self._glanced_us, now_us) < _GLANCE_GAP_US + self._glance_delay_us:
            return
        self._glanced_us = now_us
        self._glance_delay_us = (self._glance_delay_us + _GLANCE_STEP_US) % _GLANCE_GAP_US
        for _ in range(m.MAX_SENSORS):
            self._glanced_sensor = (self._glanced_sensor + 1) % m.MAX_SENSORS
            imu = self._imus[self._glanced_sensor]
            if imu and imu.glance():
                return

    def restart(self) -> None:
        for imu in self._imus:
            if imu:
                imu.restart()

    def _speed_for(self, report_rate_hz: int) -> int:
        """Sensors that have left still count, so that a loose plug cannot keep changing the speed."""
        speed, load = 0, len(self._ever_found)
        while speed + 1 < SPEEDS and report_rate_hz > 100 << speed and load << speed + 1 <= _MOST_LOAD:
            speed += 1
        return speed

    def _probe(self, sensor: int) -> None:
        imu = self._imus[sensor]
        if imu:
            if sensor % 2 == 0:
                imu.probe_for_magnetometer()
            return
        kind = self._identify(sensor)
        if kind:
            self._imus[sensor] = Imu(self._board, self._wiring, kind, _place_of(sensor, kind), sensor)
            self._ever_found.add(sensor)

    def _identify(self, sensor: int) -> "ImuType | None":
        """An ICM may ignore its first transfer after power-up (AN-000364). The next probe finds it."""
        asked_address = asked_register = -1
        answer = -1  # while negative, nothing more is asked at that address
        for kind in IMUS:
            register, value = kind.identity
            if kind.address != asked_address or (answer >= 0 and register != asked_register):
                asked_address, asked_register = kind.address, register
                answer = self._wiring.read_byte(_place_of(sensor, kind), register)
            if answer == value:
                if not self._wiring.is_echo(_place_of(sensor, kind), register):
                    return kind
                answer = -1
        return None


def _place_of(sensor: int, kind: ImuType) -> "Place":
    return (sensor // 2, kind.address + sensor % 2)
