"""One IMU that has been found: sets it up without waiting, and then reads its FIFO."""

from core.board import Board
from core.sample import SampleSink, elapsed_us
from drivers.chip_types import ADJUST, READ_TRIM, SPEEDS, ImuType
from drivers.magnetometer import Magnetometer
from drivers.sample_clock import SampleClock
from drivers.wiring import Wiring

TYPE_CHECKING = False
if TYPE_CHECKING:
    from drivers.chip_types import Counts
    from drivers.wiring import Place

# A chip that has lost power for a moment still answers, but measures nothing.
_GONE_US = 200_000
_GONE_POLLS = 5  # so that a pause in the firmware does not count

# The most that one poll reads from one chip.
_BURST_SIZE = 255

# Shared by every IMU.
_count = bytearray(2)
_burst = bytearray(_BURST_SIZE)


class Imu:
    _clock: SampleClock

    def __init__(self, board: Board, wiring: Wiring, kind: ImuType, place: "Place", sensor: int) -> None:
        self._board = board
        self._wiring = wiring
        self._type = kind
        self._place = place
        self._sensor = sensor
        self._magnetometer = Magnetometer(wiring, place, kind.relay)
        self._steps_done = 0
        self._wait_us = 0
        self._heard_us = board.now_us()
        self._quiet_polls = 0
        self._speed = SPEEDS  # none yet
        self._in_step = False
        self._view = memoryview(_burst)
        self.merged = 1
        """How many samples it hands over as one."""
        self._rounding = 0
        self._held: list[Counts] = []

    def poll(self, speed: int, sink: SampleSink) -> bool:
        """False once the chip has gone."""
        if self._wait_us and self._heard_within(self._wait_us):
            return True
        self._wait_us = 0
        if self._steps_done < len(self._type.setup):
            return self._continue_setup()
        if self._in_step and speed == self._speed:
            self._read_fifo(sink)
        if not self._in_step or speed != self._speed:
            self._in_step = self._start(speed, sink)
        self._quiet_polls += 1
        return self._quiet_polls < _GONE_POLLS or self._heard_within(_GONE_US)

    def restart(self) -> None:
        """The next poll drops what is waiting, without counting it as lost."""
        self._speed, self._in_step = SPEEDS, False

    def glance(self) -> bool:
        """Counts the FIFO without reading it, which tells the clock more. False if it has not started."""
        if self._in_step:
            self._count_waiting()
        return self._in_step

    def probe_for_magnetometer(self) -> None:
        if self._in_step:
            self._magnetometer.probe(self._board.now_us())

    def _heard_within(self, time_us: int) -> bool:
        return 0 <= elapsed_us(self._heard_us, self._board.now_us()) < time_us

    def _continue_setup(self) -> bool:
        while not self._wait_us and self._steps_done < len(self._type.setup):
            register, value, wait_ms = self._type.setup[self._steps_done]
            self._steps_done += 1
            if not self._take_step(register, value):
                return False
            self._wait_us = wait_ms * 1000
        self._heard_us = self._board.now_us()
        return True

    def _take_step(self, register: int, value: int) -> bool:
        if register == ADJUST:
            adjusted = self._type.adjust(self._wiring, self._place)
            self._type = adjusted or self._type
            return adjusted is not None
        if register == READ_TRIM:
            return self._magnetometer.adopt(self._type.magnetometer)
        return self._wiring.write(self._place, register, value)

    def _start(self, speed: int, sink: SampleSink) -> bool:
        kind = self._type
        if kind.relay and not kind.relay.recover(self._wiring, self._place):
            return False
        # These steps alone would wake a chip that has lost power, but with the wrong ranges.
        if self._wiring.read_byte(self._place, kind.witness[0]) != kind.witness[1]:
            return False
        for step in kind.start:
            if not self._wiring.write(self._place, step[0], step[1 + speed]):
                return False
        now_us = self._board.now_us()
        if speed == self._speed:
            sink.on_samples_lost(self._sensor, min(self._clock.skip_to(now_us), 0xFFFF))
        else:
            self._clock = SampleClock(
                kind.periods_us[speed], kind.delays_us[speed], now_us, getattr(self, "_clock", None)
            )
            self._speed, self._heard_us = speed, now_us
        return True

    def _read_fifo(self, sink: SampleSink) -> None:
        kind, magnetometer = self._type, self._magnetometer
        relayed = magnetometer.relay is not None
        if relayed and not magnetometer.prepare(self._board.now_us(), sink, self._sensor):
            self._in_step = False
            return
        waiting = self._count_waiting()
        if waiting <= 0:
            return
        step = kind.sample_size
        size = waiting * step if waiting * step <= _BURST_SIZE else _BURST_SIZE // step * step
        if size != len(self._view):
            self._view = memoryview(_burst)[:size]
        if waiting >= kind.capacity or not self._wiring.read(self._place, kind.data_register, self._view):
            self._in_step = False
            return
        has_field = magnetometer.kind is not None
        if has_field:
            self._in_step = magnetometer.read(self._board.now_us())
        now_us = self._board.now_us()
        gyro_scale, accel_scale = kind.gyro_scale, kind.accel_scale
        for index in range(size // step):
            counts = kind.decode(_burst, index * step)
            if counts is None:
                self._in_step = False
                return
            time_us = self._clock.take()
            if not counts:
                sink.on_samples_lost(self._sensor, 1)
                continue
            self._heard_us, self._quiet_polls = now_us, 0
            if self.merged > 1 or self._held:
                counts = self._merge(counts)
                if not counts:
                    continue
            ax, ay, az, gx, gy, gz = counts
            gyro = (gyro_scale * gx, gyro_scale * gy, gyro_scale * gz)
            accel = (accel_scale * ax, accel_scale * ay, accel_scale * az)
            field = magnetometer.field_at(time_us) if has_field else None
            sink.on_sample(self._sensor, kind.chip, time_us, gyro, accel, field)

    def _merge(self, counts: "Counts") -> "Counts":
        """Empty until there are enough. Like each of them, their mean stands for the time since the last."""
        held = self._held
        held.append(counts)
        count = len(held)
        if count < self.merged:
            return ()
        self._held = []
        # Alternate means round up and down, so that rounding is no bias.
        self._rounding = count - 1 - self._rounding if self._rounding < count else 0
        return tuple([(sum(axis) + self._rounding) // count for axis in zip(*held)])

    def _count_waiting(self) -> int:
        """Tells the clock, too. Negative if the chip did not answer."""
        kind = self._type
        for _ in range(kind.count_reads):
            before_us = self._board.now_us()
            if not self._wiring.read(self._place, kind.count_register, _count):
                return -1
        waiting = kind.samples_in(_count)
        if waiting < kind.capacity:
            self._clock.observe(waiting, before_us, self._board.now_us())
        return waiting
