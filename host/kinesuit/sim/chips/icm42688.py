"""TDK's ICM-42688-P and -V, as TDK's driver in Linux describes them."""

import struct
from typing import ClassVar

from kinesuit.sim.chips.chip import DEGREE, STANDARD_GRAVITY, Chip, MisuseError, counts, low_pass_delay

DEVICE_CONFIG = 0x11
FIFO_CONFIG = 0x16
FIFO_COUNT = 0x2E
FIFO_DATA = 0x30
SIGNAL_PATH_RESET = 0x4B
INTF_CONFIG0 = 0x4C
INTF_CONFIG1 = 0x4D
PWR_MGMT0 = 0x4E
GYRO_CONFIG0 = 0x4F
ACCEL_CONFIG0 = 0x50
GYRO_ACCEL_CONFIG0 = 0x52
FIFO_CONFIG1 = 0x5F
WHO_AM_I = 0x75

_COUNT_RECORDS, _COUNT_BIG_ENDIAN, _DATA_BIG_ENDIAN = 0x40, 0x20, 0x10  # in INTF_CONFIG0
_ONLY_WHILE_OFF = (INTF_CONFIG0, INTF_CONFIG1, GYRO_ACCEL_CONFIG0)
_RATES = {6: 1000, 7: 200, 8: 100, 9: 50, 15: 500}
_HEADER = 0x68  # both sensors, and a timestamp
_FRAME_SIZE, _FIFO_SIZE = 16, 2048
_GYRO_START_TIME = 60_000
_RESET_TIME = 1000


class Icm42688(Chip):
    ADDRESS = 0x68
    BOOT_TIME = 100_000
    ID = 0x47
    DEFAULTS: ClassVar = {
        **dict.fromkeys([DEVICE_CONFIG, FIFO_CONFIG, SIGNAL_PATH_RESET, PWR_MGMT0, FIFO_CONFIG1], 0),
        INTF_CONFIG0: 0x30,
        INTF_CONFIG1: 0x91,
        GYRO_CONFIG0: 0x06,
        ACCEL_CONFIG0: 0x06,
        GYRO_ACCEL_CONFIG0: 0x11,
    }

    blank_frames = 0
    """Set it to have so many frames come with no gyro reading."""

    def _reset(self, duration: float) -> None:
        super()._reset(duration)
        self._registers[WHO_AM_I] = self.ID
        self._fifo = bytearray()
        self._gyro_ready = 0.0

    def _store(self, register: int, value: int) -> None:
        if register in _ONLY_WHILE_OFF and self._registers[PWR_MGMT0]:
            raise MisuseError(f"The ICM-42688's register {register:#x} may change only while it is off")
        if register == PWR_MGMT0 and not self._registers[PWR_MGMT0] & 0x0C:
            self._gyro_ready = self._now + _GYRO_START_TIME
        super()._store(register, value)
        if register == DEVICE_CONFIG and value & 0x01:
            self._reset(_RESET_TIME)
        elif register == SIGNAL_PATH_RESET and value & 0x02:
            self._fifo.clear()

    def _fetch(self, register: int) -> int:
        if register == FIFO_COUNT:
            layout = self._registers[INTF_CONFIG0]
            count = len(self._fifo) // (_FRAME_SIZE if layout & _COUNT_RECORDS else 1)
            pair = count.to_bytes(2, "big" if layout & _COUNT_BIG_ENDIAN else "little")
            self._registers.update(enumerate(pair, FIFO_COUNT))
        if register == FIFO_DATA:
            return self._fifo.pop(0) if self._fifo else 0xFF
        return super()._fetch(register)

    def _after(self, register: int) -> int:
        return register if register == FIFO_DATA else register + 1

    def _period(self) -> float:
        registers = self._registers
        if (
            registers[PWR_MGMT0] != 0x0F
            or registers[FIFO_CONFIG] >> 6 != 1
            or registers[FIFO_CONFIG1] != 0x07
        ):
            return 0  # only low-noise mode, streaming both sensors in 16-byte frames, is modelled
        if (registers[GYRO_CONFIG0] ^ registers[ACCEL_CONFIG0]) & 0x0F:
            raise MisuseError("The ICM-42688's sensors are feeding its FIFO at different rates")
        if registers[INTF_CONFIG1] != 0x51:
            raise MisuseError("The ICM-42688's gyro stalls near 100°/s while it may change range by itself")
        return 1e6 / _RATES[registers[GYRO_CONFIG0] & 0x0F]

    def _measure(self, time: float) -> None:
        registers, rate = self._registers, 1e6 / self._period()
        cutoff = {0: rate / 2, 1: max(rate, 400) / 4}[registers[GYRO_ACCEL_CONFIG0] & 0x0F]
        if cutoff > rate / 2:
            raise MisuseError("The ICM-42688's filter is too wide for its rate, so vibration would alias")
        readings = self._signal((time - low_pass_delay(cutoff)) / 1e6)
        gyro = counts(readings[:3], 2000 * DEGREE / (32768 << (registers[GYRO_CONFIG0] >> 5)), 32766)
        accel = counts(readings[3:6], STANDARD_GRAVITY / (2048 << (registers[ACCEL_CONFIG0] >> 5)), 32766)
        if self.blank_frames or time < self._gyro_ready:
            gyro, self.blank_frames = [-32768] * 3, max(self.blank_frames - 1, 0)
        order = ">" if registers[INTF_CONFIG0] & _DATA_BIG_ENDIAN else "<"
        self._fifo += struct.pack(order + "B6hbH", _HEADER, *accel, *gyro, 0, 0)
        del self._fifo[:-_FIFO_SIZE]


class Icm42688v(Icm42688):
    ID = 0xDB
