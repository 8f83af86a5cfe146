"""Orientation from gravity and the magnetic field alone, as in the yoga instructor paper."""

from math import sqrt

from core.fusion.algebra import rotated, squared, unit_product

TYPE_CHECKING = False
if TYPE_CHECKING:
    from core.fusion.algebra import Quaternion, Vector


class GyroFree:
    def __init__(self) -> None:
        self._orientation = (1.0, 0.0, 0.0, 0.0)

    def update(self, accel: "Vector", field: "Vector | None") -> None:
        """Corrects the last orientation, so that without a field the heading simply holds."""
        x, y, z = rotated(self._orientation, accel)
        strength = sqrt(squared(accel))
        self._turn(strength, (strength + z, y, -x, 0.0), (0.0, 1.0, 0.0, 0.0))
        if field is not None:
            x, y, _ = rotated(self._orientation, field)
            level = sqrt(x * x + y * y)
            self._turn(level, (level + y, 0.0, 0.0, x), (0.0, 0.0, 0.0, 1.0))

    def orientation(self) -> "Quaternion":
        return self._orientation

    def _turn(self, strength: float, correction: "Quaternion", half_turn: "Quaternion") -> None:
        """`correction` is not yet of unit length, and vanishes when the direction is exactly opposite."""
        if strength > 1e-3:
            self._orientation = unit_product(
                correction if correction[0] > 1e-6 * strength else half_turn, self._orientation
            )
