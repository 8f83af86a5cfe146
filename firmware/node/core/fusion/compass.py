"""Learns the magnetometer's lag and the local field, and tells how far each reading departs from it."""

from math import fabs, sqrt

from .algebra import ZERO, cross
from .interval import FusionInterval

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .algebra import Vector

_LONGEST_LAG = 0.1  # s
_LAG_WANDER = 1e-4**2  # s² a second
_FIELD_NOISE = 3.0**2  # µT² between intervals
_OUTLIER_WEIGHT = 10.0  # a change that no lag explains is a disturbance, and teaches little

_TOLERANCE = 0.075**2  # of the field's squared strength
_DISTURBANCE_MEMORY = 0.25  # s
_FIELD_MEMORY = 20.0  # s


class Compass:
    def __init__(self) -> None:
        # The square of the field's recent departure in strength and dip, over what is tolerated.
        self.disturbance = 0.0
        self.disturbed = False
        self._last_field = self._last_sweep = ZERO
        self._lag = 0.0  # s behind the gyro
        self._lag_variance = 0.02**2  # s²
        self._level = self._vertical = 0.0  # µT, the usual field
        self._known_seconds = 0.0

    def read(self, interval: FusionInterval, field: "Vector", wary: bool) -> "Vector":
        """Takes the interval's mean field in the world's axes, in µT, and returns it without the lag.

        `wary` says that the sensor is steady or its tilt is lost, so that it can learn little.
        """
        if not wary:
            field = self._without_lag(interval, field)
        self._compare(interval.seconds, field, wary)
        return field

    def _without_lag(self, interval: FusionInterval, field: "Vector") -> "Vector":
        """A late reading is carried round with the sensor, by lag × sweep.

        The true field hardly changes between intervals, so the lag is the slope of the reading's change
        against the sweep's.
        """
        x, y, z = field
        sweep = sweep_x, sweep_y, sweep_z = cross(interval.to_world(interval.rate), field)
        lag = self._lag
        if self._known_seconds:
            last = self._last_sweep
            a, b, c = sweep_x - last[0], sweep_y - last[1], sweep_z - last[2]
            last = self._last_field
            ex, ey, ez = x - last[0] - a * lag, y - last[1] - b * lag, z - last[2] - c * lag  # unexplained
            noise = _FIELD_NOISE + _OUTLIER_WEIGHT * (ex * ex + ey * ey + ez * ez)
            gain = self._lag_variance / (self._lag_variance * (a * a + b * b + c * c) + noise)
            lag += gain * (ex * a + ey * b + ez * c)
            self._lag = lag = lag if fabs(lag) < _LONGEST_LAG else self._lag
            self._lag_variance = gain * noise + _LAG_WANDER * interval.seconds
        self._last_field = field
        self._last_sweep = sweep
        return (x - sweep_x * lag, y - sweep_y * lag, z - sweep_z * lag)

    def _compare(self, seconds: float, field: "Vector", wary: bool) -> None:
        x, y, vertical = field
        level = sqrt(x * x + y * y)
        if not self._known_seconds:
            self._level, self._vertical = level, vertical

        level_change, vertical_change = level - self._level, vertical - self._vertical
        usual = self._level * self._level + self._vertical * self._vertical + 1e-6
        departure = (level_change * level_change + vertical_change * vertical_change) / usual
        weight = seconds
        if departure > 1:  # a wild reading counts for no more than the field's own strength
            weight /= sqrt(departure)
            departure = 1.0
        present = departure / _TOLERANCE
        faded = self.disturbance * _DISTURBANCE_MEMORY / (_DISTURBANCE_MEMORY + seconds)
        self.disturbance = present if present > faded else faded
        self.disturbed = self.disturbance > 2

        # A sensor that lies still beside a magnet, or has lost its tilt, learns nothing about the room.
        if not (wary and self.disturbed):
            if self._known_seconds < _FIELD_MEMORY:
                self._known_seconds += seconds
            weight /= self._known_seconds
            self._level += level_change * weight
            self._vertical += vertical_change * weight
