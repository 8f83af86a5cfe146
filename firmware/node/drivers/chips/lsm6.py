"""ST's LSM6DSV and LSM6DSR."""

from struct import unpack_from

from core import messages
from drivers.chip_types import RADIANS, STANDARD_GRAVITY, ImuType

TYPE_CHECKING = False
if TYPE_CHECKING:
    from drivers.chip_types import Counts


class _Lsm6(ImuType):
    address, data_register, sample_size = 0x6A, 0x78, 14
    gyro_scale, accel_scale = RADIANS * 0.07, STANDARD_GRAVITY * 0.000488
    count_mask: int

    def samples_in(self, count: bytearray) -> int:
        return ((count[1] << 8 | count[0]) & self.count_mask) // 2

    def decode(self, data: bytearray, offset: int) -> "Counts | None":
        # Two words in either order, tagged 1 for the gyro and 2 for the accelerometer.
        gyro, accel = (offset, offset + 7) if data[offset] >> 3 == 1 else (offset + 7, offset)
        if data[gyro] >> 3 != 1 or data[accel] >> 3 != 2:
            return None
        return unpack_from("<3h", data, accel + 1) + unpack_from("<3h", data, gyro + 1)


class Lsm6dsv(_Lsm6):
    chip, identity, witness = messages.CHIP_LSM6DSV, (0x0F, 0x70), (0x17, 0x03)
    setup = (
        (0x10, 0x00, 0),  # CTRL1: accelerometer off, as a reset needs
        (0x11, 0x00, 0),  # CTRL2: gyro off
        (0x12, 0x01, 10),  # CTRL3: reset
        (0x12, 0x44, 0),  # CTRL3: whole readings, addresses advance
        (0x15, 0x04, 0),  # CTRL6: 2000°/s
        (0x17, 0x03, 0),  # CTRL8: 16 g
        (0x10, 0x06, 0),  # CTRL1: on
        (0x11, 0x06, 90),  # CTRL2: on
    )
    start = (
        (0x0A, 0x00, 0x00, 0x00),  # FIFO_CTRL4: bypass
        (0x10, 0x06, 0x07, 0x08),  # CTRL1
        (0x11, 0x06, 0x07, 0x08),  # CTRL2
        (0x09, 0x66, 0x77, 0x88),  # FIFO_CTRL3: keep every reading
        (0x0A, 0x06, 0x06, 0x06),  # FIFO_CTRL4: stream
    )
    periods_us = (8333, 4167, 2083)
    count_register, count_mask, capacity = 0x1B, 0x01FF, 100


class Lsm6dsr(_Lsm6):
    chip, identity, witness = messages.CHIP_LSM6DSR, (0x0F, 0x6B), (0x18, 0xE2)
    setup = (
        (0x12, 0x01, 10),  # CTRL3_C: reset
        (0x12, 0x44, 0),  # CTRL3_C: whole readings, addresses advance
        (0x18, 0xE2, 0),  # CTRL9_XL: no I3C
        (0x10, 0x44, 0),  # CTRL1_XL: on, 16 g
        (0x11, 0x4C, 120),  # CTRL2_G: on, 2000°/s
    )
    start = (
        (0x0A, 0x00, 0x00, 0x00),  # FIFO_CTRL4: bypass
        (0x10, 0x44, 0x54, 0x64),  # CTRL1_XL
        (0x11, 0x4C, 0x5C, 0x6C),  # CTRL2_G
        (0x09, 0x44, 0x55, 0x66),  # FIFO_CTRL3: keep every reading
        (0x0A, 0x06, 0x06, 0x06),  # FIFO_CTRL4: stream
    )
    periods_us = (9600, 4800, 2400)
    count_register, count_mask, capacity = 0x3A, 0x03FF, 120


TYPES = (Lsm6dsv(), Lsm6dsr())
