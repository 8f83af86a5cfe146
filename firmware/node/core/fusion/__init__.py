"""Orientation from a gyroscope, an accelerometer and, where there is one, a magnetometer.

Each sample only integrates the gyro and sums the other sensors in the world's axes. Five times a second
those sums correct the tilt, the heading and the gyro's bias and scale.
"""

from math import atan2, sqrt

from .algebra import ZERO, dot, rotated, scaled, turned_about_vertical, unit_product
from .gyro_bias import GyroBias
from .gyro_scale import GyroScale
from .interval import FusionInterval
from .rest import Rest
from .strapdown import Strapdown
from .tilt import Tilt, levelling

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .algebra import Quaternion, Vector
    from .compass import Compass
    from .heading import Heading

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

# Sums are kept in these parts of a m/s and of a µT, which leaves room for 2,500 m/s² and 65,000 µT.
_SPEED_PARTS = 1048576.0
_FIELD_PARTS = 8192.0


class Fusion:
    # These are loaded with the first field, which spares a board that has no magnetometer.
    _compass: "Compass"
    _heading: "Heading"

    def __init__(self) -> None:
        self._strapdown = Strapdown()
        self._sustained_rate = ZERO  # rad/s
        self._gyro_range = 4.0  # rad/s at least: the narrowest range that chips offer is 245°/s
        self._interval = FusionInterval()
        self._bias = GyroBias()
        self._scale = GyroScale()
        self._tilt = Tilt()
        self._rest = Rest()
        self._levelled = self._found_north = self._clipping = False
        self._clear_sums()

    def _clear_sums(self) -> None:
        self._seconds = 0.0
        self._velocity = [0, 0, 0]  # in the world's axes, gravity included
        self._field = [0, 0, 0]  # likewise
        self._field_count = 0
        self._field_due = 0.0  # s into the interval
        self._field_spacing = _STEADY_FIELD_SPACING if self._rest.steady else _FIELD_SPACING
        self._due = _RESTING_INTERVAL if self._rest.at_rest else _INTERVAL
        self._missed_angle = self._missed_speed = 0.0  # rad and m/s that gaps and clipping may have hidden

    def update(
        self, seconds_since_last: float, gyro: "Vector", accel: "Vector", field: "Vector | None"
    ) -> None:
        """In rad/s, m/s² and µT, all finite. `field` is None on samples that have none."""
        seconds = seconds_since_last
        if seconds > _GAP_SECONDS:
            seconds = self._allow_for_gap(seconds, gyro)
        if self._clipping:
            self._allow_for_clipping(seconds, gyro, accel)

        strapdown = self._strapdown
        strapdown.advance(seconds, gyro, self._bias.value)
        if not self._found_north and (not self._levelled or (field is not None and field != ZERO)):
            self._align(accel, field)
            return

        strapdown.add_to(self._velocity, accel, seconds * _SPEED_PARTS)
        self._seconds = seconds = self._seconds + seconds
        if field is not None and seconds > self._field_due and field != ZERO:
            strapdown.add_to(self._field, field, _FIELD_PARTS)
            self._field_count += 1
            self._field_due = seconds + self._field_spacing
        if seconds > self._due:
            self._correct()

    def note_clipping(self) -> None:
        """The next sample's gyro or accelerometer is at the end of its range."""
        self._clipping = True

    def orientation(self) -> "Quaternion":
        return self._strapdown.orientation()

    def orientation_after(self, seconds: float, scale: float) -> "tuple[int, int, int, int]":
        """Carried on for a moment by the gyro's latest reading, and as integers: times `scale`, up to 2²⁸."""
        return self._strapdown.carried_on(seconds, scale)

    def gyro_bias(self) -> "Vector":
        return self._bias.value

    def at_rest(self) -> bool:
        return self._rest.at_rest

    def field_disturbed(self) -> bool:
        return self._found_north and self._compass.disturbed

    def _align(self, accel: "Vector", field: "Vector | None") -> None:
        """The first readings of gravity and of the field are taken at their word."""
        orientation = self.orientation()
        if not self._levelled:
            self._levelled = accel != ZERO
            orientation = levelling(accel) if self._levelled else (1.0, 0.0, 0.0, 0.0)
        if self._levelled and field is not None and field != ZERO:
            from .compass import Compass
            from .heading import Heading

            self._compass, self._heading = Compass(), Heading()
            east, north, _ = rotated(orientation, field)
            orientation = turned_about_vertical(orientation, atan2(east, north))
            self._tilt = Tilt()
            self._found_north = True
        self._strapdown.face(orientation)
        self._strapdown.take_turn()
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

    def _doubt_heading(self, angle: float) -> None:
        if self._found_north:
            self._heading.doubt(angle)

    def _summarise(self, orientation: "Quaternion") -> FusionInterval:
        interval = self._interval
        interval.seconds = seconds = self._seconds
        interval.face(orientation)
        east, north, up = self._velocity
        parts = seconds * _SPEED_PARTS
        interval.accel = (east / parts, north / parts, up / parts)
        x, y, z = self._strapdown.take_turn()
        interval.rate = x, y, z = (x / seconds, y / seconds, z / seconds)
        a, b, c = self._sustained_rate
        weight = seconds / _SUSTAINED_SECONDS
        self._sustained_rate = x, y, z = (a + (x - a) * weight, b + (y - b) * weight, c + (z - c) * weight)
        interval.turning = x * x + y * y + z * z
        return interval

    def _correct(self) -> None:
        bias, tilt, rest = self._bias, self._tilt, self._rest
        orientation = self.orientation()
        interval = self._summarise(orientation)
        if self._missed_angle or self._missed_speed:
            angle = min(self._missed_angle, 3.0)
            tilt.doubt(angle, min(self._missed_speed, 3.0))
            self._doubt_heading(angle)
        lost = tilt.lost()
        rest.watch(interval, bias.value)
        x, y, z = self._scale.excess(interval)
        self._scale.observe(interval.seconds, tilt.observe(interval, rest.steady, bias))

        heading = 0.0
        if self._field_count:
            compass = self._compass
            east, north, up = self._field
            field = scaled((east, north, up), 1 / (self._field_count * _FIELD_PARTS))
            field = compass.read(interval, field, rest.steady or lost)
            rest.learn_bias(interval, None if compass.disturbed else field, bias)
            heading = self._heading.correction(interval, field, compass.disturbance, rest.steady, bias)
        else:
            rest.learn_bias(interval, None, bias)

        level = tilt.correction(bias.change)
        turn = turned_about_vertical(level, heading)
        if turn[0] < _SMALL_TURN:
            tilt.follow(turn)
            self._doubt_heading(_DIP_LEVERAGE * 2 * sqrt(level[1] ** 2 + level[2] ** 2))
        bias.conclude(interval)
        # Both turns are small, or else the excess hardly matters, so they can be added.
        w, a, b, c = turn
        self._strapdown.face(unit_product((w, a - x * 0.5, b - y * 0.5, c - z * 0.5), orientation))
        self._clear_sums()
