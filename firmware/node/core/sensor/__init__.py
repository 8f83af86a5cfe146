"""One sensor's path from raw sample to orientation: check, calibrate, average, filter."""

from core import messages as m
from core.framing import PACKING_SCALE, scaled_for_packing
from core.fusion import Fusion
from core.fusion.algebra import squared
from core.sample import ACCEL_RANGE, GYRO_RANGE, elapsed_us
from core.sensor.checks import GAP_SECONDS, SignalChecks, hides_a_turn
from core.sensor.vitals import Vitals
from core.settings import Settings
from core.settings.calibration import NO_CALIBRATION, calibrated

TYPE_CHECKING = False
if TYPE_CHECKING:
    from core.framing import ScaledQuaternion
    from core.fusion.algebra import Quaternion, Vector
    from core.sensor.average import MovingAverage
    from core.sensor.gyro_free import GyroFree
    from core.settings.calibration import Calibration

LARGEST_FIELD_SQUARED = 5000 * 5000  # µT²: beyond any of our magnetometers

_GYRO_FREE_WINDOW = 20
_CLIPPED_GYRO = 0.98 * GYRO_RANGE
_CLIPPED_ACCEL = 0.98 * ACCEL_RANGE
_LONGEST_PREDICTION_US = 30_000  # a period, a chip's filter and a round of the bus


class Sensor:
    def __init__(self, settings: Settings, injected: bool) -> None:
        self.vitals = Vitals(injected)
        self.accel = self._gyro = (0.0, 0.0, 0.0)
        self.restart_filters(settings)

    def restart_filters(self, settings: Settings) -> None:
        """Forgets what the filters have learnt. Needed whenever a setting that they depend on changes."""
        gyro_aided = settings.values[m.SETTING_FILTER] == m.FILTER_FUSION
        window = settings.values[m.SETTING_AVERAGE_WINDOW] or (1 if gyro_aided else _GYRO_FREE_WINDOW)
        self.has_orientation = False
        self._averages = _averages(window) if window > 1 else None
        self._use_field = settings.values[m.SETTING_MAGNETOMETER]
        self._checks = SignalChecks()
        self._fusion = Fusion() if gyro_aided else None
        self._gyro_free = None if gyro_aided else _gyro_free()

    def update(
        self,
        time_us: int,
        gyro: "Vector",
        accel: "Vector",
        field: "Vector | None",
        calibration: "Calibration",
    ) -> bool:
        """False if the sample was refused."""
        vitals = self.vitals
        condition = 0 if _within(gyro, accel) else _beyond_range(gyro, accel)
        interval = 0.0 if condition == m.CONDITION_BAD_SAMPLES else vitals.note_sample(time_us)
        if not interval:
            vitals.note_refused()
            return False
        if field is not None and not (self._use_field and 0 < squared(field) < LARGEST_FIELD_SQUARED):
            field = None

        if calibration is not NO_CALIBRATION:
            gyro, accel, field = calibrated(calibration, gyro, accel, field)
        checks = self._checks
        if field is not None:
            checks.field = field
            vitals.condition |= m.CONDITION_MAGNETOMETER
        if self.has_orientation:
            checks.until_look -= 1
            if (
                checks.until_look <= 0
                and checks.look(interval, gyro, accel, self.orientation)
                and self._fusion
            ):
                self._fusion = Fusion()
            if interval > GAP_SECONDS and hides_a_turn(interval, self._gyro, gyro):
                vitals.condition |= m.CONDITION_TURN_MISSED
        if checks.faults:
            vitals.condition |= checks.faults
            if checks.shuns_field:
                field = None

        self.accel = accel
        if self._averages:
            gyro, accel = self._averages[0].update(gyro), self._averages[1].update(accel)
            field = field and self._averages[2].update(field)
        self._gyro = gyro
        fusion = self._fusion
        if fusion is not None:
            if condition:
                fusion.note_clipping()
            fusion.update(interval, gyro, accel, field)
        elif self._gyro_free is not None:
            self._gyro_free.update(accel, field)
        if field is not None and fusion is not None and fusion.field_disturbed():
            condition |= m.CONDITION_FIELD_DISTURBED
        vitals.condition |= condition
        self.has_orientation = True
        return True

    def orientation(self) -> "Quaternion":
        source = self._gyro_free if self._fusion is None else self._fusion
        assert source is not None
        return source.orientation()

    def orientation_at(self, time_us: int) -> "ScaledQuaternion":
        """Carried on by the gyro, so that free-running sensors can share one report time."""
        if self._fusion is None:
            return scaled_for_packing(self.orientation())
        ahead_us = elapsed_us(self.vitals.last_sample_us, time_us)
        if not -_LONGEST_PREDICTION_US < ahead_us < _LONGEST_PREDICTION_US:
            ahead_us = _LONGEST_PREDICTION_US if ahead_us > 0 else -_LONGEST_PREDICTION_US
        return self._fusion.orientation_after(1e-6 * ahead_us, PACKING_SCALE)

    def at_rest(self) -> bool:
        return self._fusion is not None and self._fusion.at_rest()


def _within(gyro: "Vector", accel: "Vector") -> bool:
    """Comparing costs a board far less than arithmetic, which makes garbage. False for NaN."""
    x, y, z = gyro
    low, high = -_CLIPPED_GYRO, _CLIPPED_GYRO
    if not (low < x < high and low < y < high and low < z < high):
        return False
    x, y, z = accel
    low, high = -_CLIPPED_ACCEL, _CLIPPED_ACCEL
    return low < x < high and low < y < high and low < z < high


def _beyond_range(gyro: "Vector", accel: "Vector") -> int:
    if not (squared(gyro) < 500 * 500 and squared(accel) < 2000 * 2000):  # as for NaN and infinity
        return m.CONDITION_BAD_SAMPLES
    condition = m.CONDITION_GYRO_CLIPPED if max(map(abs, gyro)) >= _CLIPPED_GYRO else 0
    return condition | (m.CONDITION_ACCEL_CLIPPED if max(map(abs, accel)) >= _CLIPPED_ACCEL else 0)


# These two are loaded only if the settings call for them.


def _averages(window: int) -> "list[MovingAverage]":
    from core.sensor.average import MovingAverage

    return [MovingAverage(window) for _ in range(3)]


def _gyro_free() -> "GyroFree":
    from core.sensor.gyro_free import GyroFree

    return GyroFree()
