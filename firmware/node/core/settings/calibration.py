"""A chip's fixed errors: taking them out of samples, and measuring the gyro's."""

from core.fusion.algebra import GRAVITY, ZERO, minus, plus_scaled, squared
from core.sample import elapsed_us

TYPE_CHECKING = False
if TYPE_CHECKING:
    from core.fusion.algebra import Vector

    Calibration = tuple[Vector, Vector, Vector, Vector, tuple[float, ...]]
    """Gyro bias, accelerometer offset and scale, field offset and matrix, as in the message."""

NO_CALIBRATION: "Calibration" = (
    ZERO,
    ZERO,
    (1.0, 1.0, 1.0),
    ZERO,
    (1.0, 0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 1.0),
)

_STILL_TIME_US = 2_000_000
_STILL_GYRO_SPREAD = 0.025  # rad/s RMS
_STILL_ACCEL_CHANGE = 0.4  # m/s² RMS
_LARGEST_GYRO_BIAS = 0.6  # rad/s: an MPU-6050 may be 20°/s out on every axis


def is_plausible(calibration: "Calibration") -> bool:
    gyro_bias, accel_offset, accel_scale, field_offset, field_matrix = calibration
    offsets = (gyro_bias, _LARGEST_GYRO_BIAS), (accel_offset, GRAVITY), (field_offset, 1e4)
    return (
        all(squared(offset) <= limit * limit for offset, limit in offsets)
        and all(0.5 <= scale <= 2 for scale in accel_scale)
        and all(-10 <= value <= 10 for value in field_matrix)
        and all(max(map(abs, field_matrix[row : row + 3])) >= 0.1 for row in (0, 3, 6))
    )


def calibrated(
    calibration: "Calibration", gyro: "Vector", accel: "Vector", field: "Vector | None"
) -> "tuple[Vector, Vector, Vector | None]":
    bias, offset, scale, hard_iron, m = calibration
    gyro = minus(gyro, bias)
    x, y, z = minus(accel, offset)
    accel = x * scale[0], y * scale[1], z * scale[2]
    if field is not None:
        x, y, z = minus(field, hard_iron)
        field = m[0] * x + m[1] * y + m[2] * z, m[3] * x + m[4] * y + m[5] * z, m[6] * x + m[7] * y + m[8] * z
    return gyro, accel, field


class StillGyro:
    """Averages the gyro for two seconds, and notices if the sensor moves meanwhile."""

    def __init__(self) -> None:
        self._first = (0, ZERO, ZERO)
        self._change_sum = ZERO
        self._gyro_squares = self._accel_squares = 0.0
        self._count = 0

    def update(self, time_us: int, gyro: "Vector", accel: "Vector") -> bool:
        """True once enough has been seen."""
        if not self._count:
            self._first = time_us, gyro, accel
        first_us, first_gyro, first_accel = self._first
        change = minus(gyro, first_gyro)
        self._change_sum = plus_scaled(self._change_sum, change, 1)
        self._gyro_squares += squared(change)
        self._accel_squares += squared(minus(accel, first_accel))
        self._count += 1
        return elapsed_us(first_us, time_us) >= _STILL_TIME_US

    def mean(self) -> "Vector":
        return plus_scaled(self._first[1], self._change_sum, 1 / self._count)

    def moved(self) -> bool:
        count = self._count
        return (
            (self._gyro_squares - squared(self._change_sum) / count) / count > _STILL_GYRO_SPREAD**2
            or self._accel_squares / count > _STILL_ACCEL_CHANGE**2
            or squared(self.mean()) > _LARGEST_GYRO_BIAS**2
        )
