"""What every modelled chip has: registers behind an address pointer, a plug, and a clock of its own."""

import math
from collections.abc import Callable, Iterable, Sequence
from typing import ClassVar

Signal = Callable[[float], Sequence[float]]
"""From seconds to nine readings in the IMU's axes: rad/s, m/s² with gravity, and µT."""

DEGREE = math.pi / 180
STANDARD_GRAVITY = 9.80665


class MisuseError(Exception):
    """The driver did something that the maker forbids, or that the model does not cover."""


class BusDevice:
    """Anything with an I2C address."""

    address: int
    plugged = True
    holds_sda = False
    """Set it to jam the bus, as a chip does that has missed a clock pulse."""

    def write(self, now: float, data: bytes) -> bool:
        """Whether it acknowledged."""
        raise NotImplementedError

    def read(self, size: int) -> bytes:
        raise NotImplementedError


class Chip(BusDevice):
    ADDRESS: ClassVar[int]
    DEFAULTS: ClassVar[dict[int, int]]
    """Every register that may be written, and its value after a reset."""
    BOOT_TIME: ClassVar[float]

    behind: "Chip | None" = None
    """What is wired to its auxiliary I2C pins, if it has any."""

    def __init__(self, signal: Signal, pin: int = 0, clock_error: float = 0.0, phase: float = 0.0) -> None:
        """`pin` is the address pin's level. A `clock_error` of 0.01 makes it sample 1% too often."""
        self.address = self.ADDRESS + pin
        self._signal = signal
        self._clock_error = clock_error
        self._phase = phase
        self.plug_in(0)

    def plug_in(self, now: float) -> None:
        """Power it up. On a chip that is running, this is a dip in the supply."""
        self.plugged = True
        self._now = now
        self._pointer = 0
        self._reset(self.BOOT_TIME)

    def write(self, now: float, data: bytes) -> bool:
        if period := self._period():
            period /= 1 + self._clock_error
            first, last = (math.floor(time / period - self._phase) for time in (self._now, now))
            for tick in range(first + 1, last + 1):
                self._measure((tick + self._phase) * period)
        self._now = now
        if now < self._deaf_until:
            return False
        self._point_at(data[0])
        for value in data[1:]:
            if self._pointer not in self.DEFAULTS:
                raise MisuseError(f"{type(self).__name__} has no writable register {self._pointer:#04x}")
            self._store(self._pointer, value)
            self._pointer += 1
        return True

    def read(self, size: int) -> bytes:
        data = bytearray()
        for _ in range(size):
            data.append(self._fetch(self._pointer))
            self._pointer = self._after(self._pointer)
        return bytes(data)

    def _reset(self, duration: float) -> None:
        self._registers = dict(self.DEFAULTS)
        self._deaf_until = self._now + duration

    def _point_at(self, register: int) -> None:
        self._pointer = register

    def _store(self, register: int, value: int) -> None:
        self._registers[register] = value

    def _fetch(self, register: int) -> int:
        return self._registers.get(register, 0)

    def _after(self, register: int) -> int:
        return register + 1

    def _ask_behind(self, time: float, address: int, out: bytes, size: int) -> bytes | None:
        """One transfer of its own I2C master. None if it was not acknowledged."""
        chip = self.behind
        if chip and chip.plugged and chip.address == address and chip.write(time, out):
            return chip.read(size)
        return None

    def _period(self) -> float:
        """The nominal time between measurements, or 0 while it makes none."""
        raise NotImplementedError

    def _measure(self, time: float) -> None:
        raise NotImplementedError


def low_pass_delay(cutoff: float) -> float:
    """The µs by which a second-order Butterworth filter with this cut-off, in Hz, delays a slow signal."""
    return 1e6 * math.sqrt(2) / (math.tau * cutoff)


def counts(values: Iterable[float], step: float, limit: int = 32767) -> list[int]:
    return [max(-limit, min(round(value / step), limit)) for value in values]
