"""A Kalman filter that turns the orientation towards magnetic north. It never touches the tilt."""

from math import atan2

from .algebra import ZERO, dot, plus_scaled, scaled
from .gyro_bias import GyroBias
from .interval import DEGREE, FusionInterval

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .algebra import Vector

# The gyro's drift, in rad² a second.
_DRIFT = (0.05 * DEGREE) ** 2
_DRIFT_IN_TURNS = (0.14 * DEGREE) ** 2  # for each (rad/s)² of turning

# The error of an undisturbed compass, in rad² when averaged over a second.
# Movement takes it through the room's uneven field, and turns its own errors of calibration.
_STEADY_COMPASS_ERROR = (2 * DEGREE) ** 2
_MOVING_COMPASS_ERROR = (3 * DEGREE) ** 2

# Those errors last, and so look like a bias: they count this many times less as evidence of one.
_BIAS_DISCOUNT = 4.0

# A wrong bias tips the field, and so misleads the compass as far as this many seconds of it would.
_MISLED_SECONDS = 5.0**2

_OUTLIER_SECONDS = 0.2  # how long a large error counts as one piece of evidence of bias
_UNKNOWN = 10.0  # rad²


class Heading:
    def __init__(self) -> None:
        self._variance = _UNKNOWN
        self._sensitivity = ZERO  # what 1 rad/s of unknown bias on each gyro axis has done to the heading

    def doubt(self, angle: float) -> None:
        """The gyro may have missed a turn of `angle` rad."""
        self._variance = min(self._variance + angle * angle, _UNKNOWN)

    def correction(
        self, interval: FusionInterval, field: "Vector", disturbance: float, steady: bool, bias: GyroBias
    ) -> float:
        """The angle in rad that corrects the heading, and undoes what the old bias did to it.

        `field` is in the world's axes. This must be the interval's last word on the bias.
        """
        seconds = interval.seconds
        change = bias.change
        drifted = self._variance + (_DRIFT + _DRIFT_IN_TURNS * interval.turning) * seconds
        drifted += _MISLED_SECONDS * dot(change, change)
        sensitivity = plus_scaled(self._sensitivity, interval.up, seconds)

        error = -atan2(field[0], field[1])
        noise = _STEADY_COMPASS_ERROR if steady else _MOVING_COMPASS_ERROR
        noise *= (1 + disturbance * disturbance) / seconds
        variance = drifted + noise
        bias.observe(
            sensitivity, error, _BIAS_DISCOUNT * variance + error * error * _OUTLIER_SECONDS / seconds
        )

        gain = drifted / variance
        self._variance = gain * noise
        self._sensitivity = scaled(sensitivity, 1 - gain)
        return -gain * error - dot(self._sensitivity, bias.change)
