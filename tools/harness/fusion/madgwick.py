"""Madgwick's nine-axis gradient descent filter (2010), without bias estimation: the node's yardstick.

It is written out in full, with its shared terms computed once, so as to be a quick one.
"""

from math import sqrt

TYPE_CHECKING = False
if TYPE_CHECKING:
    from core.fusion.algebra import Quaternion, Vector

GAIN = 0.1  # rad/s


class Madgwick:
    def __init__(self) -> None:
        self._orientation = (1.0, 0.0, 0.0, 0.0)

    def orientation(self) -> "Quaternion":
        """From the sensor's axes to north-west-up."""
        return self._orientation

    def update(self, seconds: float, gyro: "Vector", accel: "Vector", field: "Vector") -> None:
        w, x, y, z = self._orientation
        gx, gy, gz = gyro
        ax, ay, az = accel
        mx, my, mz = field
        scale = 1 / sqrt(ax * ax + ay * ay + az * az)
        ax, ay, az = ax * scale, ay * scale, az * scale
        scale = 1 / sqrt(mx * mx + my * my + mz * mz)
        mx, my, mz = mx * scale, my * scale, mz * scale

        xx, yy, zz, xy, xz, yz, wx, wy, wz = x * x, y * y, z * z, x * y, x * z, y * z, w * x, w * y, w * z
        nx, ny, nz = 1 - 2 * (yy + zz), 2 * (xy - wz), 2 * (xz + wy)
        ux, uy, uz = 2 * (xz - wy), 2 * (yz + wx), 1 - 2 * (xx + yy)

        # The field in the earth's frame, swung round to north.
        hx = nx * mx + ny * my + nz * mz
        hy = 2 * ((xy + wz) * mx + (0.5 - xx - zz) * my + (yz - wx) * mz)
        bx = sqrt(hx * hx + hy * hy)
        bz = ux * mx + uy * my + uz * mz

        # The objective function, and its gradient: the Jacobian's transpose times it.
        f1, f2, f3 = ux - ax, uy - ay, uz - az
        f4, f5, f6 = bx * nx + bz * ux - mx, bx * ny + bz * uy - my, bx * nz + bz * uz - mz
        bxw, bxx, bxy, bxz, bzw, bzx, bzy, bzz = (
            bx * w,
            bx * x,
            bx * y,
            bx * z,
            bz * w,
            bz * x,
            bz * y,
            bz * z,
        )
        sw = x * f2 - y * f1 - bzy * f4 + (bzx - bxz) * f5 + bxy * f6
        sx = z * f1 + w * f2 - 2 * x * f3 + bzz * f4 + (bxy + bzw) * f5 + (bxz - 2 * bzx) * f6
        sy = z * f2 - w * f1 - 2 * y * f3 - (2 * bxy + bzw) * f4 + (bxx + bzz) * f5 + (bxw - 2 * bzy) * f6
        sz = x * f1 + y * f2 + (bzx - 2 * bxz) * f4 + (bzy - bxw) * f5 + bxx * f6
        step = GAIN / sqrt(sw * sw + sx * sx + sy * sy + sz * sz)

        w, x, y, z = (
            w + (-0.5 * (x * gx + y * gy + z * gz) - step * sw) * seconds,
            x + (0.5 * (w * gx + y * gz - z * gy) - step * sx) * seconds,
            y + (0.5 * (w * gy - x * gz + z * gx) - step * sy) * seconds,
            z + (0.5 * (w * gz + x * gy - y * gx) - step * sz) * seconds,
        )
        scale = 1 / sqrt(w * w + x * x + y * y + z * z)
        self._orientation = (w * scale, x * scale, y * scale, z * scale)
