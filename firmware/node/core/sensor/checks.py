"""Whether one sensor's signal could come from a sound chip. It looks at about eleven samples a second."""

from math import sqrt

from core import messages as m
from core.fusion.algebra import cross, minus, rotated, squared

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from core.fusion.algebra import Quaternion, Vector

_LOOK_SECONDS = 0.0871  # no usual sample period divides it, so rounding decides nothing
_TURNING_SQUARED = 0.15**2  # rad/s: more than a gyro's bias
_GRAVITY_SQUARED = 9.81**2

# A live chip's noise changes its reading. A coarse one may repeat at rest, but not in movement.
_REPEATS_MOVING, _REPEATS_STILL, _IDLE_TURNS, _LIVELY_LOOKS = 2, 5, 8, 2
_MOVED_SQUARED = 1.5**2  # m/s²: gravity tipped by 9°
_GYRO_AXES, _ACCEL_AXES = 7, 7 << 3

# Nobody falls for two seconds, or feels half as heavy again for so long without whirling.
_LIGHTEST_SQUARED, _HEAVIEST_SQUARED = 0.5**2 * _GRAVITY_SQUARED, 1.5**2 * _GRAVITY_SQUARED
_WHIRLING_SQUARED = 2.0**2  # rad/s
_GRAVITY_LOOKS = 22

# The earth's field keeps its strength and dip however the sensor turns. One that turns with it does not.
_FIELD_TOLERANCE_SQUARED = 0.12**2
_FIELD_LEARNING = 0.005
_UNFIT_DOUBT, _MOST_DOUBT, _DOUBT_A_MISFIT, _WHIRLING_LOOKS = 9, 60, 3, 11

GAP_SECONDS = 0.06
_BRIDGED_SECONDS = 0.2  # the filter takes a reading to have held for so long
_UNSEEN_RATE = 0.3  # rad/s
_TURN_THAT_MATTERS = 0.05236  # rad: 3°


class SignalChecks:
    def __init__(self) -> None:
        self.until_look = 0  # the caller counts samples off this
        self.field: Vector | None = None  # and leaves each new one here
        self.faults = 0  # the conditions that hold now
        self.shuns_field = False

        self._gyro = (1000.0, 1000.0, 1000.0)  # at the last look; at first, what no gyro reads
        self._accel = self._accel_as_gyro_stuck = self._last_field = (0.0, 0.0, 0.0)
        self._gyro_repeats = self._accel_repeats = 0
        self._idle_axes = 0  # a bit for each of the six that has not changed in `_idle_turns` looks at turns
        self._idle_turns = self._stuck = self._stuck_axes = self._lively_looks = 0
        self._gravity_doubt = self._field_doubt = self._whirling_looks = 0
        self._noiseless = self._wrong_gravity = self._field_unfit = False
        self._usual_level = self._usual_rise = 0.0  # µT

    def look(
        self, interval: float, gyro: "Vector", accel: "Vector", orientation: "Callable[[], Quaternion]"
    ) -> bool:
        """True if a fault has just ended, so that what the filter learnt from it must be forgotten."""
        self.until_look = int(_LOOK_SECONDS / max(interval, 0.001))
        rate_squared = squared(gyro)
        came_unstuck = self._watch_for_sticking(gyro, accel, rate_squared)
        gravity_returned = self._watch_gravity(accel, rate_squared)
        if self.field and not self._stuck:
            self._watch_field(self.field, orientation, rate_squared)
        self.faults = self._stuck or (m.CONDITION_WRONG_GRAVITY if self._wrong_gravity else 0)
        if self._field_unfit:
            self.faults |= m.CONDITION_FIELD_UNFIT
        # In whirling, the gyro is at its worst and a fixed offset in the field averages out.
        self.shuns_field = self._field_unfit and not self._whirling_looks
        return came_unstuck or gravity_returned

    def _watch_for_sticking(self, gyro: "Vector", accel: "Vector", rate_squared: float) -> bool:
        same = _same_axes(gyro, self._gyro) | _same_axes(accel, self._accel) << 3
        self._gyro, self._accel = gyro, accel
        if same & _GYRO_AXES == _GYRO_AXES:
            self._gyro_repeats = min(self._gyro_repeats + 1, _REPEATS_STILL)
        else:
            self._gyro_repeats, self._accel_as_gyro_stuck = 0, accel
        accel_repeated = same & _ACCEL_AXES == _ACCEL_AXES
        self._accel_repeats = min(self._accel_repeats + 1, _REPEATS_STILL) if accel_repeated else 0
        self._idle_axes &= same
        if not self._idle_axes:
            self._idle_axes, self._idle_turns = same, 0
        elif rate_squared > 4 * _TURNING_SQUARED:
            self._idle_turns = min(self._idle_turns + 1, _IDLE_TURNS)
        if same and not self._noiseless:
            self._name_what_is_stuck(gyro, accel, rate_squared)
        if not self._stuck:
            return False
        self._lively_looks = 0 if same & self._stuck_axes else self._lively_looks + 1
        if self._lively_looks < _LIVELY_LOOKS:
            return False
        self._stuck = 0
        return True

    def _name_what_is_stuck(self, gyro: "Vector", accel: "Vector", rate_squared: float) -> None:
        turning, idle = rate_squared > _TURNING_SQUARED, self._idle_axes
        repeats = min(self._gyro_repeats, self._accel_repeats)
        if repeats >= _REPEATS_MOVING:
            # No chip rests so perfectly: these samples were made up, and their repeats mean nothing.
            self._noiseless = rate_squared == 0 and abs(squared(accel) / _GRAVITY_SQUARED - 1) < 0.1
            if self._noiseless:
                self._stuck = 0
            elif turning or not any(accel) or repeats >= _REPEATS_STILL:
                self._stuck, self._stuck_axes = m.CONDITION_FROZEN, _GYRO_AXES | _ACCEL_AXES
        elif self._gyro_repeats >= _REPEATS_MOVING:
            if turning or squared(minus(accel, self._accel_as_gyro_stuck)) > _MOVED_SQUARED:
                self._stuck, self._stuck_axes = m.CONDITION_GYRO_DEAD, _GYRO_AXES
        elif self._accel_repeats >= _REPEATS_MOVING:
            if not any(accel) or squared(cross(gyro, accel)) > _TURNING_SQUARED * _GRAVITY_SQUARED:
                self._stuck, self._stuck_axes = m.CONDITION_ACCEL_DEAD, _ACCEL_AXES
        elif self._idle_turns >= _IDLE_TURNS and not idle & (idle - 1):
            self._stuck = m.CONDITION_GYRO_DEAD if idle & _GYRO_AXES else m.CONDITION_ACCEL_DEAD
            self._stuck_axes = idle

    def _watch_gravity(self, accel: "Vector", rate_squared: float) -> bool:
        weight, was_wrong = squared(accel), self._wrong_gravity
        if weight < _LIGHTEST_SQUARED or (weight > _HEAVIEST_SQUARED and rate_squared < _WHIRLING_SQUARED):
            self._gravity_doubt = min(self._gravity_doubt + 1, _GRAVITY_LOOKS)
        elif self._gravity_doubt:
            self._gravity_doubt = max(self._gravity_doubt - 3, 0)
        self._wrong_gravity = self._gravity_doubt >= (1 if was_wrong else _GRAVITY_LOOKS)
        return was_wrong and not self._wrong_gravity

    def _watch_field(
        self, field: "Vector", orientation: "Callable[[], Quaternion]", rate_squared: float
    ) -> None:
        """Only turns teach anything, and in fast ones a magnetometer's lag would pass for a fault."""
        repeated = field == self._last_field
        self._last_field, self.field = field, None
        whirling = rate_squared > _WHIRLING_SQUARED
        self._whirling_looks = _WHIRLING_LOOKS if whirling else max(self._whirling_looks - 1, 0)
        usual_level, usual_rise = self._usual_level, self._usual_rise
        first = usual_level == 0 and usual_rise == 0
        if not first and not _TURNING_SQUARED <= rate_squared <= _WHIRLING_SQUARED:
            return
        east, north, rise = rotated(orientation(), field)
        wider, higher = sqrt(east * east + north * north) - usual_level, rise - usual_rise
        tolerated = _FIELD_TOLERANCE_SQUARED * (usual_level * usual_level + usual_rise * usual_rise)
        misfit = not first and (repeated or wider * wider + higher * higher > tolerated)
        share = 1.0 if first else _FIELD_LEARNING
        self._usual_level, self._usual_rise = usual_level + wider * share, usual_rise + higher * share
        self._field_doubt = max(0, min(self._field_doubt + (_DOUBT_A_MISFIT if misfit else -1), _MOST_DOUBT))
        self._field_unfit = self._field_doubt >= (1 if self._field_unfit else _UNFIT_DOUBT)


def _same_axes(a: "Vector", b: "Vector") -> int:
    return (1 if a[0] == b[0] else 0) | (2 if a[1] == b[1] else 0) | (4 if a[2] == b[2] else 0)


def hides_a_turn(interval: float, gyro_before: "Vector", gyro: "Vector") -> bool:
    """Whether a wait of over `GAP_SECONDS` between these readings may have hidden a turn that matters."""
    bridged = min(interval, _BRIDGED_SECONDS)
    unbridged_rate = _UNSEEN_RATE + sqrt(max(squared(gyro), squared(gyro_before)))
    missed = bridged * sqrt(squared(minus(gyro, gyro_before))) / 2 + (interval - bridged) * unbridged_rate
    return missed > _TURN_THAT_MATTERS
