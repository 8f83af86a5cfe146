"""ST's LIS2MDL magnetometer."""

from struct import unpack_from

from drivers.chip_types import MagnetometerType

TYPE_CHECKING = False
if TYPE_CHECKING:
    from core.fusion.algebra import Vector


class Lis2mdl(MagnetometerType):
    setup = (
        (0x62, 0x10),  # CFG_REG_C: whole readings
        (0x61, 0x02),  # CFG_REG_B: cancel the offset
        (0x60, 0x8C),  # CFG_REG_A: 100 Hz, corrected for temperature
    )
    data_register = 0x67 | 0x80  # the status; the top bit makes the address advance
    reading_size, scale = 7, 0.15

    def decode(self, data: bytearray, scales: "list[float]") -> "Vector | None":
        if not data[0] & 0x08:
            return None
        x, y, z = unpack_from("<3h", data, 1)
        return (x * scales[0], -y * scales[1], z * scales[2])  # its axes are left-handed


TYPES = {0x40: Lis2mdl()}
