"""QST's QMC6309 magnetometer, which breakouts wire behind their IMU."""

from struct import unpack_from

from drivers.chip_types import MagnetometerType

TYPE_CHECKING = False
if TYPE_CHECKING:
    from core.fusion.algebra import Vector


class Qmc6309(MagnetometerType):
    setup = (
        (0x0B, 0x80),  # CONTROL_2: reset
        (0x0B, 0x00),  # which does not end by itself
        (0x0B, 0x48),  # CONTROL_2: 200 Hz, 800 µT
        (0x0A, 0x21),  # CONTROL_1: measure, with eightfold oversampling
    )
    data_register, reading_size, scale = 0x01, 6, 0.025

    def decode(self, data: bytearray, scales: "list[float]") -> "Vector | None":
        # Its status is out of one read's reach. Nothing but zeros is no reading, nor is the end of the range.
        x, y, z = unpack_from("<3h", data)
        scale = scales[0]
        return (x * scale, y * scale, z * scale) if 0 < max(abs(x), abs(y), abs(z)) < 32000 else None


TYPES = {0x90: Qmc6309()}
