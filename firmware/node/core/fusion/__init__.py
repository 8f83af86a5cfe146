"""Orientation from a gyroscope, an accelerometer and, where there is one, a magnetometer.

Each sample only integrates the gyro and sums the other sensors in the world's axes. Five times a second
those sums correct the tilt, the heading and the gyro's bias and scale.
"""

from math import atan2, cos, sin, sqrt

from .algebra import ZERO, dot, rotated, scaled, unit_product
from .compass import Compass
from .gyro_bias import GyroBias
from .gyro_scale import GyroScale
from .heading import Heading, turned_about_vertical
from .interval import FusionInterval
from .rest import Rest
from .tilt import Tilt, levelling

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .algebra import Quaternion, Vector

# The seconds between corrections, and between the field readings that they use. Shorter ones would cost
# the node time and gain little. No usual sample period divides them, so rounding decides nothing.
_INTERVAL = 0.1871
_RESTING_INTERVAL = 0.3742
_FIELD_SPACING = 0.0371
_STEADY_FIELD_SPACING = 0.0157

_SUSTAINED_SECONDS = 1.0  # turns that reverse sooner cancel their own scale error

_SMALL_TURN = 0.9999  # the w of 1.6°: a smaller correction upsets nothing
_DIP_LEVERAGE = 3.0  # a steep field turns a wrong tilt into this many times the wrong heading

_GAP_SECONDS = 0.06  # a longer wait for a sample has hidden some movement
_LONGEST_STEP = 0.2  # s for which one reading is taken to have held
_UNSEEN_RATE = 0.5  # rad/s during a gap
_UNSEEN_ACCEL = 3.0  # m/s² during a gap


class Fusion:
    def __init__(self) -> None:
        self._orientation = (1.0, 0.0, 0.0, 0.0)
        self._sustained_rate = ZERO  # rad/s
        self._gyro_range = 4.0  # rad/s at least: the narrowest range that chips offer is 245°/s
        self._interval = FusionInterval()
        self._bias = GyroBias()
        self._scale = GyroScale()
        self._tilt = Tilt()
        self._compass = Compass()
        self._heading = Heading()
        self._rest = Rest()
        self._levelled = self._found_north = self._clipping = False
        self._clear_sums()

    def _clear_sums(self) -> None:
        self._seconds = 0.0
        self._turn = ZERO  # rad in the sensor's axes
        self._velocity = ZERO  # m/s in the world's axes, gravity included
        self._field = ZERO  # µT in the world's axes
        self._field_count = 0
        self._field_due = 0.0  # s into the interval
        self._field_spacing = _STEADY_FIELD_SPACING if self._rest.steady else _FIELD_SPACING
        self._due = _RESTING_INTERVAL if self._rest.at_rest else _INTERVAL
        self._missed_angle = self._missed_speed = 0.0  # rad and m/s that gaps and clipping may have hidden

    def update(
        self, seconds_since_last: float, gyro: "Vector", accel: "Vector", field: "Vector | None"
    ) -> None:
        """In rad/s, m/s² and µT, all finite. `field` is None on samples that have none.

        The algebra is written out, since each call and each tuple costs the interpreter dearly.
        """
        seconds = seconds_since_last
        if seconds > _GAP_SECONDS:
            seconds = self._allow_for_gap(seconds, gyro)
        if self._clipping:
            self._allow_for_clipping(seconds, gyro, accel)

        x, y, z = gyro
        a, b, c = self._bias.value
        turn_x, turn_y, turn_z = (x - a) * seconds, (y - b) * seconds, (z - c) * seconds
        angle = sqrt(turn_x * turn_x + turn_y * turn_y + turn_z * turn_z) or 1e-20
        half_angle = angle * 0.5
        cosine = cos(half_angle)
        scale = sin(half_angle) / angle
        x, y, z = turn_x * scale, turn_y * scale, turn_z * scale
        old_w, old_x, old_y, old_z = self._orientation
        self._orientation = w, x, y, z = (
            old_w * cosine - old_x * x - old_y * y - old_z * z,
            old_w * x + old_x * cosine + old_y * z - old_z * y,
            old_w * y - old_x * z + old_y * cosine + old_z * x,
            old_w * z + old_x * y - old_y * x + old_z * cosine,
        )
        if not self._found_north and (not self._levelled or (field is not None and field != ZERO)):
            self._align(accel, field)
            return

        # The readings belong to the middle of the step. The sum of its two ends points there, and its squared
        # length is 2 + 2 × cosine.
        w += old_w
        x, y, z = x + old_x, y + old_y, z + old_z
        scale = 1 / (1.000001 + cosine)
        vx, vy, vz = accel
        a, b, c = (y * vz - z * vy) * scale, (z * vx - x * vz) * scale, (x * vy - y * vx) * scale
        east, north, up = self._velocity
        self._velocity = (
            east + (vx + w * a + y * c - z * b) * seconds,
            north + (vy + w * b + z * a - x * c) * seconds,
            up + (vz + w * c + x * b - y * a) * seconds,
        )
        a, b, c = self._turn
        self._turn = (a + turn_x, b + turn_y, c + turn_z)
        self._seconds = seconds = self._seconds + seconds

        if field is not None and seconds > self._field_due and field != ZERO:
            vx, vy, vz = field
            a, b, c = (y * vz - z * vy) * scale, (z * vx - x * vz) * scale, (x * vy - y * vx) * scale
            east, north, up = self._field
            self._field = (
                east + vx + w * a + y * c - z * b,
                north + vy + w * b + z * a - x * c,
                up + vz + w * c + x * b - y * a,
            )
            self._field_count += 1
            self._field_due = seconds + self._field_spacing
        if seconds > self._due:
            self._correct()

    def note_clipping(self) -> None:
        """The next sample's gyro or accelerometer is at the end of its range."""
        self._clipping = True

    def orientation(self) -> "Quaternion":
        return self._orientation

    def gyro_bias(self) -> "Vector":
        return self._bias.value

    def at_rest(self) -> bool:
        return self._rest.at_rest

    def field_disturbed(self) -> bool:
        return self._compass.disturbed

    def _align(self, accel: "Vector", field: "Vector | None") -> None:
        """The first readings of gravity and of the field are taken at their word."""
        if not self._levelled:
            self._levelled = accel != ZERO
            self._orientation = levelling(accel) if self._levelled else (1.0, 0.0, 0.0, 0.0)
        if self._levelled and field is not None and field != ZERO:
            east, north, _ = rotated(self._orientation, field)
            self._orientation = turned_about_vertical(self._orientation, atan2(east, north))
            self._tilt = Tilt()
            self._found_north = True
        self._clear_sums()

    def _allow_for_gap(self, seconds: float, gyro: "Vector") -> float:
        """Returns how long the reading is taken to have held."""
        unseen = seconds - _GAP_SECONDS
        self._missed_angle += unseen * (_UNSEEN_RATE + sqrt(dot(gyro, gyro)) / 2)
        self._missed_speed += unseen * _UNSEEN_ACCEL
        return min(seconds, _LONGEST_STEP)

    def _allow_for_clipping(self, seconds: float, gyro: "Vector", accel: "Vector") -> None:
        """Either sensor may have missed as much again as it read.

        It can only be the gyro if that has never been seen to read more, which spares the tilt from doubt at
        every hard landing.
        """
        self._clipping = False
        fastest = max(abs(gyro[0]), abs(gyro[1]), abs(gyro[2]))
        self._gyro_range = max(self._gyro_range, fastest)
        if fastest > 0.9 * self._gyro_range:
            self._missed_angle += fastest * seconds
        self._missed_speed += sqrt(dot(accel, accel)) * seconds

    def _summarise(self) -> FusionInterval:
        interval = self._interval
        interval.seconds = seconds = self._seconds
        interval.face(self._orientation)
        x, y, z = self._velocity
        interval.accel = (x / seconds, y / seconds, z / seconds)
        x, y, z = self._turn
        interval.rate = x, y, z = (x / seconds, y / seconds, z / seconds)
        a, b, c = self._sustained_rate
        weight = seconds / _SUSTAINED_SECONDS
        self._sustained_rate = x, y, z = (a + (x - a) * weight, b + (y - b) * weight, c + (z - c) * weight)
        interval.turning = x * x + y * y + z * z
        return interval

    def _correct(self) -> None:
        bias, tilt, compass, rest = self._bias, self._tilt, self._compass, self._rest
        interval = self._summarise()
        if self._missed_angle or self._missed_speed:
            angle = min(self._missed_angle, 3.0)
            tilt.doubt(angle, min(self._missed_speed, 3.0))
            self._heading.doubt(angle)
        lost = tilt.lost()
        rest.watch(interval, bias.value)
        x, y, z = self._scale.excess(interval)
        self._scale.observe(interval.seconds, tilt.observe(interval, rest.steady, bias))

        heading = 0.0
        if self._field_count:
            field = compass.read(interval, scaled(self._field, 1 / self._field_count), rest.steady or lost)
            rest.learn_bias(interval, None if compass.disturbed else field, bias)
            heading = self._heading.correction(interval, field, compass.disturbance, rest.steady, bias)
        else:
            rest.learn_bias(interval, None, bias)

        level = tilt.correction(bias.change)
        turn = turned_about_vertical(level, heading)
        if turn[0] < _SMALL_TURN:
            tilt.follow(turn)
            self._heading.doubt(_DIP_LEVERAGE * 2 * sqrt(level[1] ** 2 + level[2] ** 2))
        bias.conclude(interval)
        # Both turns are small, or else the excess hardly matters, so they can be added.
        w, a, b, c = turn
        self._orientation = unit_product((w, a - x * 0.5, b - y * 0.5, c - z * 0.5), self._orientation)
        self._clear_sums()
