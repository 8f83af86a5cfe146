"""TDK's ICM-45686 and ICM-45605, with the errata of AN-000364 as TDK's own driver describes them."""

import struct
from typing import ClassVar

from kinesuit.sim.chips.chip import DEGREE, STANDARD_GRAVITY, Chip, MisuseError, counts, low_pass_delay

PWR_MGMT0 = 0x10
FIFO_COUNT_0 = 0x12
FIFO_COUNT_1 = 0x13
FIFO_DATA = 0x14
ACCEL_CONFIG0 = 0x1B
GYRO_CONFIG0 = 0x1C
FIFO_CONFIG0 = 0x1D
FIFO_CONFIG3 = 0x21
IOC_PAD_SCENARIO_AUX_OVRD = 0x30
WHO_AM_I = 0x72
IREG_ADDR_15_8 = 0x7C
IREG_ADDR_7_0 = 0x7D
IREG_DATA = 0x7E
REG_MISC2 = 0x7F

# Reached through IREG_DATA.
I2CM_COMMAND_0 = 0xA206
I2CM_DEV_PROFILE0 = 0xA20E
I2CM_DEV_PROFILE1 = 0xA20F
I2CM_CONTROL = 0xA216
I2CM_EXT_DEV_STATUS = 0xA21A
I2CM_RD_DATA0 = 0xA21B
I2CM_WR_DATA0 = 0xA233
GYRO_SRC_CTRL = 0xA4A6
GYRO_UI_LPFBW = 0xA4AC
ACCEL_SRC_CTRL = 0xA57B
ACCEL_UI_LPFBW = 0xA583

# Each has the bits that are a filter's, and the rest as a reset leaves them.
_FILTERS = {
    GYRO_SRC_CTRL: (0x60, 0x1B),
    GYRO_UI_LPFBW: (0x07, 0x80),
    ACCEL_SRC_CTRL: (0x03, 0x14),
    ACCEL_UI_LPFBW: (0x07, 0x00),
}
_MASTER_BYTE_TIME = 23

_BYPASS, _STREAM, _SNAPSHOT = range(3)
_FRAME = struct.Struct("<B6hbH")  # header, accelerometer, gyro, temperature, timestamp
_BOTH_SENSORS_HEADER = 0x60
_NO_READING = [-32768] * 3
_GYRO_START_TIME = 70_000
_RESET_TIME = 1000


class Icm45686(Chip):
    ADDRESS = 0x68
    BOOT_TIME = 3000
    ID = 0xE9
    DEFAULTS: ClassVar = {
        PWR_MGMT0: 0,
        ACCEL_CONFIG0: 0x06,
        GYRO_CONFIG0: 0x06,
        FIFO_CONFIG0: 0,
        FIFO_CONFIG3: 0,
        **dict.fromkeys([IOC_PAD_SCENARIO_AUX_OVRD, IREG_ADDR_15_8, IREG_ADDR_7_0, IREG_DATA, REG_MISC2], 0),
    }

    blank_frames = 0
    """Set it to have so many frames come with no gyro reading."""

    def plug_in(self, now: float) -> None:
        super().plug_in(now)
        self._addressed = False

    def write(self, now: float, data: bytes) -> bool:
        if now >= self._deaf_until and not self._addressed:
            self._addressed = True  # erratum: the first transfer after power-up is not acknowledged
            return False
        if data[0] == IREG_ADDR_7_0 or (data[0] == IREG_ADDR_15_8 and len(data) < 3):
            raise MisuseError("Both bytes of an indirect address must be written in one burst")
        if data[0] == IREG_DATA and len(data) > 1:
            raise MisuseError("An indirect write is modelled only in one burst with its address")
        return super().write(now, data)

    def _reset(self, duration: float) -> None:
        super()._reset(duration)
        self._registers[WHO_AM_I] = self.ID
        self._indirect = {register: others for register, (_, others) in _FILTERS.items()}
        self._master_done = 0.0
        self._fifo = bytearray()
        self._earlier_count = 0
        self._ran_empty = False
        self._gyro_ready = 0.0

    def _store(self, register: int, value: int) -> None:
        if register == FIFO_CONFIG0 and self._registers[FIFO_CONFIG3] & 1:
            raise MisuseError("The ICM-45686's FIFO mode may change only while fifo_if_en is 0")
        if register == PWR_MGMT0 and not self._registers[PWR_MGMT0] & 0x0C:
            self._gyro_ready = self._now + _GYRO_START_TIME
        super()._store(register, value)
        if register == REG_MISC2 and value & 0x02:
            self._reset(_RESET_TIME)
        elif register == IREG_DATA:
            self._store_indirect(self._next_indirect(), value)
        elif register == FIFO_CONFIG0 and value >> 6 == _BYPASS:
            self._fifo.clear()
            self._ran_empty = False

    def _fetch(self, register: int) -> int:
        if register == FIFO_COUNT_0:
            # Erratum: only a second reading of the count can be trusted. Here each is one reading behind.
            self._registers[FIFO_COUNT_1], low = divmod(self._earlier_count, 256)
            self._earlier_count = len(self._fifo) // _FRAME.size
            return low
        if register == FIFO_DATA:
            self._ran_empty |= len(self._fifo) <= 1 and self._registers[FIFO_CONFIG0] >> 6 == _STREAM
            return self._fifo.pop(0) if self._fifo else 0xFF
        if register == IREG_DATA:
            address = self._next_indirect()
            if address >> 8 == I2CM_RD_DATA0 >> 8 and self._now < self._master_done:
                raise MisuseError("The ICM's I2C master has not finished")
            return self._indirect.get(address, 0)
        return super()._fetch(register)

    def _next_indirect(self) -> int:
        address = self._registers[IREG_ADDR_15_8] << 8 | self._registers[IREG_ADDR_7_0]
        self._registers[IREG_ADDR_15_8], self._registers[IREG_ADDR_7_0] = divmod(address + 1, 256)
        return address

    def _store_indirect(self, address: int, value: int) -> None:
        if address in _FILTERS and value & ~_FILTERS[address][0] != _FILTERS[address][1]:
            raise MisuseError(f"Bits of {address:#x} that are not a filter's were changed")
        self._indirect[address] = value
        if address == I2CM_CONTROL and value & 0x01:
            self._run_master()

    def _run_master(self) -> None:
        indirect, command = self._indirect, self._indirect[I2CM_COMMAND_0]
        if self._registers[IOC_PAD_SCENARIO_AUX_OVRD] & 0x1C != 0x14 or command & 0xE0 != 0x80:
            raise MisuseError("Only one command, with the auxiliary pins given to the master, is modelled")
        size, reading = command & 0x0F, command & 0x10
        out = [I2CM_DEV_PROFILE0] if reading else range(I2CM_WR_DATA0, I2CM_WR_DATA0 + size)
        answer = self._ask_behind(
            self._now,
            indirect[I2CM_DEV_PROFILE1],
            bytes(map(indirect.__getitem__, out)),
            size * bool(reading),
        )
        indirect[I2CM_EXT_DEV_STATUS] = int(answer is None)
        indirect.update(enumerate(answer or b"", I2CM_RD_DATA0))
        self._master_done = self._now + (size + 3) * _MASTER_BYTE_TIME

    def _delay(self) -> float:
        settings = {register: self._indirect[register] & bits for register, (bits, _) in _FILTERS.items()}
        if not all(settings.values()):
            raise MisuseError("The ICM's filters are off after a reset, so vibration would alias")
        return low_pass_delay(1e6 / self._period() / (2 << settings[GYRO_UI_LPFBW]))

    def _after(self, register: int) -> int:
        return register if register == FIFO_DATA else register + 1

    def _period(self) -> float:
        registers = self._registers
        if registers[PWR_MGMT0] != 0x0F or registers[FIFO_CONFIG3] != 0x07:
            return 0  # only low-noise mode, with both sensors in 16-byte frames, is modelled
        rate = registers[GYRO_CONFIG0] & 0x0F
        if rate != registers[ACCEL_CONFIG0] & 0x0F:
            raise MisuseError("The ICM-45686's sensors are feeding its FIFO at different rates")
        return 1e6 / 6400 * (1 << rate - 3)

    def _measure(self, time: float) -> None:
        registers, readings = self._registers, self._signal((time - self._delay()) / 1e6)
        mode, depth = divmod(registers[FIFO_CONFIG0], 64)
        full = len(self._fifo) + _FRAME.size > (depth + 1) * 256
        if mode == _BYPASS or (mode == _SNAPSHOT and full):
            return
        if full:
            del self._fifo[: _FRAME.size]
        gyro_range = 4000 * DEGREE / (1 << (registers[GYRO_CONFIG0] >> 4))
        accel_range = 32 * STANDARD_GRAVITY / (1 << (registers[ACCEL_CONFIG0] >> 4))
        blank, self.blank_frames = self.blank_frames or time < self._gyro_ready, max(self.blank_frames - 1, 0)
        gyro = _NO_READING if blank else counts(readings[:3], gyro_range / 32768)
        frame = _FRAME.pack(_BOTH_SENSORS_HEADER, *counts(readings[3:6], accel_range / 32768), *gyro, 0, 0)
        # Erratum: reading the FIFO empty in stream mode can corrupt it.
        self._fifo += frame[:1] + frame[:0:-1] if self._ran_empty else frame
        self._ran_empty = False


class Icm45605(Icm45686):
    """It lacks the widest ranges, and keeps the same codes for the others."""

    ID = 0xE5

    def _store(self, register: int, value: int) -> None:
        if register in (ACCEL_CONFIG0, GYRO_CONFIG0) and not value >> 4:
            raise MisuseError("The ICM-45605 stops at 2000°/s and 16 g")
        super()._store(register, value)
