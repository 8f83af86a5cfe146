"""TDK's ICM-45686."""

from struct import unpack_from

from core import messages
from drivers.chip_types import RADIANS, STANDARD_GRAVITY, ImuType

TYPE_CHECKING = False
if TYPE_CHECKING:
    from drivers.chip_types import Counts


class Icm45686(ImuType):
    chip, address, identity, witness = messages.CHIP_ICM45686, 0x68, (0x72, 0xE9), (0x10, 0x0F)
    setup = (
        (0x7F, 0x02, 2),  # REG_MISC2: reset
        (0x1B, 0x19, 0),  # ACCEL_CONFIG0: 16 g
        (0x1C, 0x19, 0),  # GYRO_CONFIG0: 2000°/s
        (0x10, 0x0F, 90),  # PWR_MGMT0: both on, low noise
    )
    # Stream mode would cost a sample of delay, since its FIFO must never be read empty (TDK's AN-000364).
    start = (
        (0x21, 0x06, 0x06, 0x06),  # FIFO_CONFIG3: off
        (0x1D, 0x07, 0x07, 0x07),  # FIFO_CONFIG0: bypass
        (0x1B, 0x19, 0x18, 0x17),  # ACCEL_CONFIG0
        (0x1C, 0x19, 0x18, 0x17),  # GYRO_CONFIG0
        (0x1D, 0x87, 0x87, 0x87),  # FIFO_CONFIG0: stop when full, 2 kB
        (0x21, 0x07, 0x07, 0x07),  # FIFO_CONFIG3: on, with both sensors
    )
    periods_us = (10_000, 5000, 2500)
    count_register, data_register, sample_size, capacity = 0x12, 0x14, 16, 120
    count_reads = 2  # only the second answer can be trusted (AN-000364)
    gyro_scale, accel_scale = RADIANS * 2000 / 32768, STANDARD_GRAVITY / 2048

    def samples_in(self, count: bytearray) -> int:
        return count[1] << 8 | count[0]

    def decode(self, data: bytearray, offset: int) -> "Counts | None":
        counts = unpack_from("<6h", data, offset + 1)
        # The header names both sensors, and -32768 stands for no reading.
        return counts if data[offset] & 0xF0 == 0x60 and counts[0] != -32768 and counts[3] != -32768 else None


TYPES = (Icm45686(),)
