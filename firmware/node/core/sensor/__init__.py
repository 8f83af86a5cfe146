"""One sensor's path from raw sample to orientation: check, calibrate, average, filter."""

from core import messages as m
from core.fusion import Fusion
from core.fusion.algebra import squared, unit_product
from core.sample import ACCEL_RANGE, GYRO_RANGE, elapsed_us
from core.sensor.average import MovingAverage
from core.sensor.checks import GAP_SECONDS, SignalChecks, hides_a_turn
from core.sensor.gyro_free import AVERAGE_WINDOW, GyroFree
from core.sensor.vitals import Vitals
from core.settings import Settings
from core.settings.calibration import NO_CALIBRATION, calibrated

TYPE_CHECKING = False
if TYPE_CHECKING:
    from core.fusion.algebra import Quaternion, Vector
    from core.settings.calibration import Calibration

LARGEST_FIELD_SQUARED = 5000 * 5000  # µT²: beyond any of our magnetometers

_CLIPPED_GYRO = 0.98 * GYRO_RANGE
_CLIPPED_ACCEL = 0.98 * ACCEL_RANGE
_CLIPPED_GYRO_SQUARED = _CLIPPED_GYRO**2
_CLIPPED_ACCEL_SQUARED = _CLIPPED_ACCEL**2
_LONGEST_PREDICTION_US = 30_000  # a period, a chip's filter and a round of the bus


class Sensor:
    def __init__(self, settings: Settings) -> None:
        self.vitals = Vitals()
        self.accel = self._gyro = (0.0, 0.0, 0.0)
        self.restart_filters(settings)

    def restart_filters(self, settings: Settings) -> None:
        """Forgets what the filters have learnt. Needed whenever a setting that they depend on changes."""
        gyro_aided = settings.values[m.SETTING_FILTER] == m.FILTER_FUSION
        window = settings.values[m.SETTING_AVERAGE_WINDOW] or (1 if gyro_aided else AVERAGE_WINDOW)
        self.has_orientation = False
        self._averages = [MovingAverage(window) for _ in range(3)] if window > 1 else None
        self._use_field = settings.values[m.SETTING_MAGNETOMETER]
        self._checks = SignalChecks()
        self._fusion = Fusion() if gyro_aided else None
        self._gyro_free = GyroFree()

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
        gyro_squared, accel_squared = squared(gyro), squared(accel)
        # These comparisons are false for NaN and infinity too.
        interval = (
            vitals.note_sample(time_us) if gyro_squared < 500 * 500 and accel_squared < 2000 * 2000 else 0
        )
        if not interval:
            vitals.note_refused()
            return False
        condition = 0
        if gyro_squared >= _CLIPPED_GYRO_SQUARED and max(map(abs, gyro)) >= _CLIPPED_GYRO:
            condition = m.CONDITION_GYRO_CLIPPED
        if accel_squared >= _CLIPPED_ACCEL_SQUARED and max(map(abs, accel)) >= _CLIPPED_ACCEL:
            condition |= m.CONDITION_ACCEL_CLIPPED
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
        if fusion:
            if condition:
                fusion.note_clipping()
            fusion.update(interval, gyro, accel, field)
        else:
            self._gyro_free.update(accel, field)
        if field is not None and fusion and fusion.field_disturbed():
            condition |= m.CONDITION_FIELD_DISTURBED
        vitals.condition |= condition
        self.has_orientation = True
        return True

    def orientation(self) -> "Quaternion":
        return (self._fusion or self._gyro_free).orientation()

    def orientation_at(self, time_us: int) -> "Quaternion":
        """Carried on by the gyro, so that free-running sensors can share one report time."""
        if time_us == self.vitals.last_sample_us or not self._fusion:
            return self.orientation()
        ahead_us = elapsed_us(self.vitals.last_sample_us, time_us)
        half = max(-_LONGEST_PREDICTION_US, min(ahead_us, _LONGEST_PREDICTION_US)) * 0.5e-6
        (x, y, z), (bias_x, bias_y, bias_z) = self._gyro, self._fusion.gyro_bias()
        return unit_product(
            self.orientation(), (1.0, (x - bias_x) * half, (y - bias_y) * half, (z - bias_z) * half)
        )

    def at_rest(self) -> bool:
        return self._fusion is not None and self._fusion.at_rest()
