"""ST's LSM6DSV, LSM6DSV32X, LSM6DSR and LSM6DSO, whose FIFOs hold tagged words of seven bytes."""

import struct
from collections import deque
from typing import ClassVar

from kinesuit.sim.chips.chip import DEGREE, STANDARD_GRAVITY, Chip, MisuseError, counts, low_pass_delay

FUNC_CFG_ACCESS = 0x01
IF_CFG = 0x03
FIFO_CTRL3 = 0x09
FIFO_CTRL4 = 0x0A
WHO_AM_I = 0x0F
CTRL1 = 0x10
CTRL2 = 0x11
CTRL3 = 0x12
CTRL6 = 0x15
CTRL8 = 0x17
CTRL9_XL = 0x18
FIFO_DATA_OUT_TAG = 0x78
FIFO_DATA_OUT_Z_H = 0x7E

# In the sensor hub's bank.
SENSOR_HUB_1 = 0x02
MASTER_CONFIG = 0x14
SLV0_ADD = 0x15
SLV0_SUBADD = 0x16
SLV0_CONFIG = 0x17
DATAWRITE_SLV0 = 0x21
STATUS_MASTER = 0x22

_HUB_BANK = 0x40
_HUB_SETTINGS = (MASTER_CONFIG, SLV0_ADD, SLV0_SUBADD, SLV0_CONFIG, DATAWRITE_SLV0)
_MASTER_ON, _WRITE_ONCE = 0x04, 0x40
_MASTER_STOP_TIME = 300
_BYPASS, _STREAM = 0, 6
_GYRO_TAG, _ACCEL_TAG = 1, 2
_WORD = struct.Struct("<B3h")
_UNSETTLED = [12345, -23456, 3456]
_RESET_TIME = 150


class _Lsm6(Chip):
    ADDRESS = 0x6A
    BOOT_TIME = 10_000
    ID: ClassVar[int]
    FIFO_STATUS1: ClassVar[int]
    FIFO_WORDS: ClassVar[int]
    FASTEST_RATE: ClassVar[tuple[int, float]]
    """Its code, and its Hz. Each lower code halves it."""
    GYRO_START_TIME: ClassVar[float]
    GYRO_BANDWIDTH: ClassVar[float]
    """As a share of the rate."""

    def plug_in(self, now: float) -> None:
        super().plug_in(now)
        self._hub = dict.fromkeys(_HUB_SETTINGS, 0)
        self._master_stopped = 0.0
        self._written = False

    def write(self, now: float, data: bytes) -> bool:
        if self._registers[FUNC_CFG_ACCESS] != _HUB_BANK or data[0] == FUNC_CFG_ACCESS or len(data) == 1:
            return super().write(now, data)
        answered = super().write(now, data[:1])
        for register, value in enumerate(data[1:], data[0]):
            self._store_in_hub(register, value)
        return answered

    def _master_runs(self) -> bool:
        return bool(self._hub[MASTER_CONFIG] & _MASTER_ON) or self._now < self._master_stopped

    def _store_in_hub(self, register: int, value: int) -> None:
        if register not in _HUB_SETTINGS or (register != MASTER_CONFIG and self._master_runs()):
            raise MisuseError(f"The sensor hub's register {register:#x} may not be written now")
        if register == MASTER_CONFIG and self._hub[MASTER_CONFIG] & ~value & _MASTER_ON:
            self._master_stopped, self._written = self._now + _MASTER_STOP_TIME, False
        self._hub[register] = value

    def _hub_is_ready(self) -> bool:
        """Whether its lines are pulled up, and it runs at about 100 Hz."""
        raise NotImplementedError

    def _run_master(self, time: float) -> None:
        hub = self._hub
        if not hub[MASTER_CONFIG] & _WRITE_ONCE or not self._hub_is_ready():
            raise MisuseError("The sensor hub needs WRITE_ONCE, even to read, and its pull-ups and rate")
        address, reading = divmod(hub[SLV0_ADD], 2)
        if reading:
            answer = self._ask_behind(time, address, bytes([hub[SLV0_SUBADD]]), hub[SLV0_CONFIG] & 0x07)
        elif self._written:
            return
        else:
            answer = self._ask_behind(time, address, bytes([hub[SLV0_SUBADD], hub[DATAWRITE_SLV0]]), 0)
            self._written = True
        hub.update(enumerate(answer or b"", SENSOR_HUB_1))
        hub[STATUS_MASTER] = 0x09 if answer is None else 0x01

    def _rate_codes(self) -> tuple[int, int]:
        """The gyro's, then the accelerometer's."""
        raise NotImplementedError

    def _ranges(self) -> tuple[int, int]:
        """In °/s and g."""
        raise NotImplementedError

    def _tag(self, sensor: int) -> int:
        return sensor << 3 | self._slot << 1

    def _reset(self, duration: float) -> None:
        super()._reset(duration)
        self._registers[WHO_AM_I] = self.ID
        self._fifo: deque[bytes] = deque(maxlen=self.FIFO_WORDS)
        self._word = bytes(_WORD.size)
        self._slot = 0
        self._gyro_ready = 0.0

    def _store(self, register: int, value: int) -> None:
        if register == CTRL3 and value & 0x01 and self._master_runs():
            raise MisuseError(f"{type(self).__name__} was reset with its I2C master running")
        if register == CTRL2 and not self._rate_codes()[0]:
            self._gyro_ready = self._now + self.GYRO_START_TIME
        super()._store(register, value)
        if register == CTRL3 and value & 0x01:
            self._reset(_RESET_TIME)
        elif register == FIFO_CTRL4 and value == _BYPASS:
            self._fifo.clear()

    def _fetch(self, register: int) -> int:
        if self._registers[FUNC_CFG_ACCESS] == _HUB_BANK and register != FUNC_CFG_ACCESS:
            return self._hub.get(register, 0)
        if register == FIFO_DATA_OUT_TAG:
            self._word = self._fifo.popleft() if self._fifo else bytes(_WORD.size)
        if register >= FIFO_DATA_OUT_TAG:
            return self._word[register - FIFO_DATA_OUT_TAG]
        if register == self.FIFO_STATUS1:
            return len(self._fifo) & 0xFF
        if register == self.FIFO_STATUS1 + 1:
            full_and_overrun = 0x60 if len(self._fifo) == self.FIFO_WORDS else 0
            return len(self._fifo) >> 8 | full_and_overrun
        return super()._fetch(register)

    def _after(self, register: int) -> int:
        if not self._registers[CTRL3] & 0x04:  # IF_INC
            return register
        return FIFO_DATA_OUT_TAG if register == FIFO_DATA_OUT_Z_H else register + 1

    def _period(self) -> float:
        gyro, accel = self._rate_codes()
        if self._registers[FIFO_CTRL4] != _STREAM or not gyro or not accel:
            return 0  # only stream mode, with both sensors, is modelled
        if {gyro, accel, *divmod(self._registers[FIFO_CTRL3], 16)} != {gyro}:
            raise MisuseError(f"{type(self).__name__}'s data rates and batch rates differ")
        code, hertz = self.FASTEST_RATE
        return 1e6 / hertz * (1 << code - gyro)

    def _measure(self, time: float) -> None:
        if self._hub[MASTER_CONFIG] & _MASTER_ON:
            self._run_master(time)
        readings = self._signal((time - low_pass_delay(self.GYRO_BANDWIDTH * 1e6 / self._period())) / 1e6)
        degrees, gravities = self._ranges()
        gyro = counts(readings[:3], 0.070 * DEGREE * degrees / 2000)
        accel = counts(readings[3:6], 0.000488 * STANDARD_GRAVITY * gravities / 16)
        self._slot = (self._slot + 1) % 4
        words = [
            _WORD.pack(self._tag(_GYRO_TAG), *(gyro if time >= self._gyro_ready else _UNSETTLED)),
            _WORD.pack(self._tag(_ACCEL_TAG), *accel),
        ]
        self._fifo += words if self._slot else words[::-1]  # ST promises no order within a time slot


class Lsm6dsv(_Lsm6):
    ID = 0x70
    FIFO_STATUS1 = 0x1B
    FIFO_WORDS = 256
    FASTEST_RATE = (0xC, 7680)
    GYRO_START_TIME = 70_000
    GYRO_BANDWIDTH = 0.4
    DEFAULTS: ClassVar = {
        **dict.fromkeys([FUNC_CFG_ACCESS, IF_CFG, FIFO_CTRL3, FIFO_CTRL4, CTRL1, CTRL2, CTRL6, CTRL8], 0),
        CTRL3: 0x44,
    }

    def _hub_is_ready(self) -> bool:
        return self._registers[IF_CFG] == 0x40 and self._hub[SLV0_CONFIG] >> 5 == 4

    def _rate_codes(self) -> tuple[int, int]:
        return self._registers[CTRL2] & 0x0F, self._registers[CTRL1] & 0x0F

    def _ranges(self) -> tuple[int, int]:
        gyro = {0: 125, 1: 250, 2: 500, 3: 1000, 4: 2000, 12: 4000}[self._registers[CTRL6] & 0x0F]
        return gyro, 2 << (self._registers[CTRL8] & 0x03)

    def _store(self, register: int, value: int) -> None:
        if register == CTRL3 and value & 0x01 and any(self._rate_codes()):
            raise MisuseError("The LSM6DSV's sensors must be off before it is reset")
        if register == CTRL8 and (value ^ self.DEFAULTS[CTRL8]) & 0x04:
            raise MisuseError("Bit 2 of CTRL8 must stay as a reset leaves it")
        super()._store(register, value)


class Lsm6dsv32x(Lsm6dsv):
    """It has the LSM6DSV's id, and twice the range for each code."""

    DEFAULTS: ClassVar = {**Lsm6dsv.DEFAULTS, CTRL8: 0x04}

    def _ranges(self) -> tuple[int, int]:
        degrees, gravities = super()._ranges()
        return degrees, 2 * gravities


class Lsm6dsr(_Lsm6):
    ID = 0x6B
    FIFO_STATUS1 = 0x3A
    FIFO_WORDS = 512
    FASTEST_RATE = (10, 6667)
    GYRO_START_TIME = 100_000
    GYRO_BANDWIDTH = 0.32
    DEFAULTS: ClassVar = {
        **dict.fromkeys([FUNC_CFG_ACCESS, FIFO_CTRL3, FIFO_CTRL4, CTRL1, CTRL2], 0),
        CTRL3: 0x04,
        CTRL9_XL: 0xE0,
    }

    def _hub_is_ready(self) -> bool:
        return bool(self._hub[MASTER_CONFIG] & 0x08) and self._hub[SLV0_CONFIG] >> 6 == 0

    def _rate_codes(self) -> tuple[int, int]:
        return self._registers[CTRL2] >> 4, self._registers[CTRL1] >> 4

    def _ranges(self) -> tuple[int, int]:
        gyro = {2: 125, 0: 250, 4: 500, 8: 1000, 12: 2000, 1: 4000}[self._registers[CTRL2] & 0x0F]
        return gyro, (2, 16, 4, 8)[self._registers[CTRL1] >> 2 & 0x03]

    def _tag(self, sensor: int) -> int:
        tag = super()._tag(sensor)
        return tag | tag.bit_count() & 1  # even parity


class Lsm6dso(Lsm6dsr):
    ID = 0x6C
    FIFO_WORDS = 438  # 3 kB

    def _store(self, register: int, value: int) -> None:
        if register == CTRL2 and value & 0x01:
            raise MisuseError("The LSM6DSO stops at 2000°/s")
        super()._store(register, value)
