"""InvenSense's MPU-6050, 6500, 9250 and 9255, and their clones, whose FIFOs hold bare bytes."""

import struct
from typing import ClassVar

from kinesuit.sim.chips.chip import DEGREE, STANDARD_GRAVITY, Chip, MisuseError, counts
from kinesuit.sim.chips.magnetometers import Ak8963

SMPLRT_DIV = 0x19
CONFIG = 0x1A
GYRO_CONFIG = 0x1B
ACCEL_CONFIG = 0x1C
ACCEL_CONFIG_2 = 0x1D
FIFO_EN = 0x23
I2C_MST_CTRL = 0x24
I2C_SLV0_ADDR = 0x25
I2C_SLV0_REG = 0x26
I2C_SLV0_CTRL = 0x27
EXT_SENS_DATA_00 = 0x49
I2C_SLV0_DO = 0x63
USER_CTRL = 0x6A
PWR_MGMT_1 = 0x6B
FIFO_COUNTH = 0x72
FIFO_COUNTL = 0x73
FIFO_R_W = 0x74
WHO_AM_I = 0x75

_RESET, _SLEEP = 0x80, 0x40  # in PWR_MGMT_1
_FIFO_ON, _MASTER_ON, _FIFO_RESET = 0x40, 0x20, 0x04  # in USER_CTRL
_ACCEL_AND_GYRO = 0x78  # in FIFO_EN
_GYRO_COUNTS_A_DEGREE = (131, 65.5, 32.8, 16.4)
_GYRO_START_TIME = 35_000
_UNSETTLED = [12345, -23456, 3456]


class Mpu6050(Chip):
    ADDRESS = 0x68
    BOOT_TIME = 100_000
    ID = 0x68
    FIFO_SIZE = 1024
    HAS_AK8963 = False
    GYRO_DELAYS: ClassVar = {1: 1900, 2: 2800, 3: 4800, 4: 8300, 5: 13_400, 6: 18_600}
    """By DLPF_CFG."""
    DEFAULTS: ClassVar = {
        **dict.fromkeys([SMPLRT_DIV, CONFIG, GYRO_CONFIG, ACCEL_CONFIG, FIFO_EN, USER_CTRL], 0),
        **dict.fromkeys([I2C_MST_CTRL, I2C_SLV0_ADDR, I2C_SLV0_REG, I2C_SLV0_CTRL, I2C_SLV0_DO], 0),
        PWR_MGMT_1: _SLEEP,
    }

    def plug_in(self, now: float) -> None:
        super().plug_in(now)
        # It is a die of its own, which the MPU's reset does not reach.
        self._ak8963 = Ak8963(self._signal, clock_error=0.013) if self.HAS_AK8963 else None

    def _reset(self, duration: float) -> None:
        super()._reset(duration)
        self._registers[WHO_AM_I] = self.ID
        self._fifo = bytearray()
        self._gyro_ready = self._deaf_until + _GYRO_START_TIME

    def _store(self, register: int, value: int) -> None:
        if register == PWR_MGMT_1 and self._registers[PWR_MGMT_1] & _SLEEP:
            self._gyro_ready = self._now + _GYRO_START_TIME
        if register == PWR_MGMT_1 and value & _RESET and self._registers[USER_CTRL] & _MASTER_ON:
            self._ak8963 = None  # cut off in mid-byte, it hangs until its power is cut
        if register == USER_CTRL and value & _FIFO_RESET:
            if not self._registers[USER_CTRL] & _FIFO_ON:
                self._fifo.clear()
            value &= ~_FIFO_RESET
        super()._store(register, value)
        if register == PWR_MGMT_1 and value & _RESET:
            self._reset(self.BOOT_TIME)

    def _fetch(self, register: int) -> int:
        if register == FIFO_COUNTH:
            high, self._registers[FIFO_COUNTL] = divmod(len(self._fifo), 256)
            return high
        if register == FIFO_R_W and self._fifo:
            self._registers[FIFO_R_W] = self._fifo.pop(0)  # when empty, it repeats the last byte
        return super()._fetch(register)

    def _after(self, register: int) -> int:
        return register if register == FIFO_R_W else register + 1

    def _period(self) -> float:
        registers = self._registers
        if registers[PWR_MGMT_1] & _SLEEP or not 1 <= registers[CONFIG] & 0x07 <= 6:
            return 0  # the unfiltered 8 kHz modes are not modelled
        return 1000 * (1 + registers[SMPLRT_DIV])

    def _measure(self, time: float) -> None:
        registers = self._registers
        if registers[USER_CTRL] & _MASTER_ON and registers[I2C_SLV0_CTRL] & 0x80:
            self._serve_slave(time)
        if not registers[USER_CTRL] & _FIFO_ON or not registers[FIFO_EN]:
            return
        if registers[FIFO_EN] != _ACCEL_AND_GYRO:
            raise MisuseError("Only the MPU's accelerometer and gyro, together, are modelled in its FIFO")
        readings = self._signal((time - self.GYRO_DELAYS[registers[CONFIG] & 0x07]) / 1e6)
        gyro = counts(readings[:3], DEGREE / _GYRO_COUNTS_A_DEGREE[registers[GYRO_CONFIG] >> 3 & 0x03])
        accel = counts(readings[3:6], STANDARD_GRAVITY / (16384 >> (registers[ACCEL_CONFIG] >> 3 & 0x03)))
        self._fifo += struct.pack(">6h", *accel, *(gyro if time >= self._gyro_ready else _UNSETTLED))
        # An overflow drops the oldest bytes, not whole samples, which puts the rest out of step.
        del self._fifo[: -self.FIFO_SIZE]

    def _serve_slave(self, time: float) -> None:
        registers, slave = self._registers, self._ak8963
        reading, address = divmod(registers[I2C_SLV0_ADDR], 0x80)
        if not slave or address != slave.address:
            return
        if not reading:
            slave.write(time, bytes([registers[I2C_SLV0_REG], registers[I2C_SLV0_DO]]))
        elif slave.write(time, bytes([registers[I2C_SLV0_REG]])):
            registers.update(enumerate(slave.read(registers[I2C_SLV0_CTRL] & 0x0F), EXT_SENS_DATA_00))


class Mpu6500(Mpu6050):
    ID = 0x70
    FIFO_SIZE = 512
    GYRO_DELAYS: ClassVar = {1: 2900, 2: 3900, 3: 5900, 4: 9900, 5: 17_850, 6: 33_480}
    DEFAULTS: ClassVar = {**Mpu6050.DEFAULTS, ACCEL_CONFIG_2: 0, PWR_MGMT_1: 0x01}


class Mpu9250(Mpu6500):
    ID = 0x71
    HAS_AK8963 = True


class Mpu9255(Mpu9250):
    ID = 0x73


class MpuClone(Mpu6050):
    """Sold as an MPU-6050. Nothing promises its FIFO's size, so it has the family's smallest."""

    ID = 0x98
    FIFO_SIZE = 512


class OtherMpuClone(MpuClone):
    ID = 0x72
