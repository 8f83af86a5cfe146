"""ST's LIS2MDL; AKM's AK8963, which sits inside an MPU-9250; and QST's QMC6309, wired behind an IMU."""

import struct
from typing import ClassVar

from kinesuit.sim.chips.chip import Chip, MisuseError, counts

_STEP = 0.15  # µT a count


class Lis2mdl(Chip):
    """Mounted with its X and Z along the IMU's. Its axes are left-handed, so its Y is opposite."""

    WHO_AM_I = 0x4F
    CFG_REG_A = 0x60
    CFG_REG_B = 0x61
    CFG_REG_C = 0x62
    STATUS_REG = 0x67
    OUTX_L_REG = 0x68
    OUTZ_H_REG = 0x6D

    ADDRESS = 0x1E
    BOOT_TIME = 20_000
    DEFAULTS: ClassVar = {CFG_REG_A: 0x03, CFG_REG_B: 0, CFG_REG_C: 0}

    def _reset(self, duration: float) -> None:
        super()._reset(duration)
        self._registers[self.WHO_AM_I] = 0x40

    def _point_at(self, register: int) -> None:
        self._advances, self._pointer = divmod(register, 0x80)

    def _after(self, register: int) -> int:
        return register + self._advances

    def _fetch(self, register: int) -> int:
        if register == self.OUTZ_H_REG:
            self._registers[self.STATUS_REG] = 0
        return super()._fetch(register)

    def _period(self) -> float:
        setting = self._registers[self.CFG_REG_A]
        return 0 if setting & 0x03 else 1e6 / (10, 20, 50, 100)[setting >> 2 & 0x03]

    def _measure(self, time: float) -> None:
        x, y, z = self._signal(time / 1e6)[6:]
        self._registers.update(enumerate(struct.pack("<3h", *counts((x, -y, z), _STEP)), self.OUTX_L_REG))
        self._registers[self.STATUS_REG] = 0xFF if self._registers.get(self.STATUS_REG) else 0x0F


class Qmc6309(Chip):
    """Each maker of breakouts turns it another way. Here it is a quarter turn from the IMU, and face down."""

    CHIP_ID = 0x00
    XOUT_L = 0x01
    CONTROL_1 = 0x0A
    CONTROL_2 = 0x0B

    ADDRESS = 0x7C
    BOOT_TIME = 3000
    DEFAULTS: ClassVar = {CONTROL_1: 0, CONTROL_2: 0}

    _NORMAL_MODE, _SOFT_RESET = 0x01, 0x80

    def _reset(self, duration: float) -> None:
        super()._reset(duration)
        self._registers[self.CHIP_ID] = 0x90

    def _store(self, register: int, value: int) -> None:
        if register == self.CONTROL_2 and value & self._SOFT_RESET:
            self._reset(0)
        elif self._registers[self.CONTROL_2] & self._SOFT_RESET and (register, value) != (self.CONTROL_2, 0):
            raise MisuseError("The QMC6309 stays in reset until the bit is cleared")
        super()._store(register, value)

    def _period(self) -> float:
        if self._registers[self.CONTROL_1] & 0x03 != self._NORMAL_MODE:
            return 0
        return 1e6 / (1, 10, 50, 100, 200)[self._registers[self.CONTROL_2] >> 4 & 0x07]

    def _measure(self, time: float) -> None:
        x, y, z = self._signal(time / 1e6)[6:]
        counts_a_gauss = (1000, 2000, 4000)[self._registers[self.CONTROL_2] >> 2 & 0x03]
        data = struct.pack("<3h", *counts((y, x, -z), 100 / counts_a_gauss))
        self._registers.update(enumerate(data, self.XOUT_L))


class Ak8963(Chip):
    """Its X and Y are the MPU's Y and X, and its Z is opposite."""

    WIA = 0x00
    HXL = 0x03
    ST2 = 0x09
    CNTL1 = 0x0A
    ASAX = 0x10

    ADDRESS = 0x0C
    BOOT_TIME = 100
    DEFAULTS: ClassVar = {CNTL1: 0}
    TRIM = (176, 181, 165)
    """Differs from chip to chip."""

    _POWER_DOWN, _FUSE_ROM = 0x0, 0xF
    _OVERFLOW = 4912  # µT, summed over the axes

    def _reset(self, duration: float) -> None:
        super()._reset(duration)
        self._registers[self.WIA] = 0x48
        self._being_read = False

    def _mode(self) -> int:
        return self._registers[self.CNTL1] & 0x0F

    def _store(self, register: int, value: int) -> None:
        if self._POWER_DOWN not in (self._mode(), value & 0x0F) and self._mode() != value & 0x0F:
            raise MisuseError("The AK8963 must be powered down between two modes")
        super()._store(register, value)

    def _fetch(self, register: int) -> int:
        if register >= self.ASAX:
            return self.TRIM[register - self.ASAX] if self._mode() == self._FUSE_ROM else 0
        if self.HXL <= register <= self.ST2:
            self._being_read = register != self.ST2
        return super()._fetch(register)

    def _period(self) -> float:
        return {0x2: 125_000, 0x6: 10_000}.get(self._mode(), 0)

    def _measure(self, time: float) -> None:
        if self._being_read:  # measurements are skipped until ST2 has been read
            return
        x, y, z = self._signal(time / 1e6)[6:]
        sixteen_bits = self._registers[self.CNTL1] & 0x10
        raw = (v / ((trim - 128) * 0.5 / 128 + 1) for v, trim in zip((y, x, -z), self.TRIM, strict=True))
        status = sixteen_bits | (0x08 if abs(x) + abs(y) + abs(z) >= self._OVERFLOW else 0)
        data = struct.pack("<3hB", *counts(raw, _STEP if sixteen_bits else 4 * _STEP), status)
        self._registers.update(enumerate(data, self.HXL))
