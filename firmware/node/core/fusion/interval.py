"""What the parts of the fusion filter share: a summary of the samples since the last correction."""

from .algebra import ZERO

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .algebra import Quaternion, Vector

DEGREE = 0.017453293  # rad


class FusionInterval:
    def __init__(self) -> None:
        self.seconds = 0.0
        self.east = self.north = self.up = ZERO  # the world's axes in the sensor's, at the interval's end
        self.rate = ZERO  # rad/s in the sensor's axes, without the bias
        self.accel = ZERO  # m/s² in the world's axes
        self.turning = 0.0  # (rad/s)² of sustained rotation, from which the gyro's scale errors build up

    def face(self, orientation: "Quaternion") -> None:
        w, x, y, z = orientation
        x2, y2, z2 = x + x, y + y, z + z
        xx, yy, zz = x * x2, y * y2, z * z2
        xy, xz, yz = x * y2, x * z2, y * z2
        wx, wy, wz = w * x2, w * y2, w * z2
        self.east = (1 - yy - zz, xy - wz, xz + wy)
        self.north = (xy + wz, 1 - xx - zz, yz - wx)
        self.up = (xz - wy, yz + wx, 1 - xx - yy)

    def to_world(self, v: "Vector") -> "Vector":
        x, y, z = v
        east, north, up = self.east, self.north, self.up
        return (
            east[0] * x + east[1] * y + east[2] * z,
            north[0] * x + north[1] * y + north[2] * z,
            up[0] * x + up[1] * y + up[2] * z,
        )

    def to_sensor(self, v: "Vector") -> "Vector":
        x, y, z = v
        east, north, up = self.east, self.north, self.up
        return (
            east[0] * x + north[0] * y + up[0] * z,
            east[1] * x + north[1] * y + up[1] * z,
            east[2] * x + north[2] * y + up[2] * z,
        )
