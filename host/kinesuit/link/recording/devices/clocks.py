"""From what a device wrote for the time to the seconds at which it took each sample."""

from collections.abc import Mapping, Sequence

import numpy as np

from kinesuit.errors import KinesuitError
from kinesuit.link.recording.devices.cells import Array
from kinesuit.link.recording.devices.makers import Quantity
from kinesuit.link.recording.lines import Tell
from kinesuit.link.recording.order import in_order
from kinesuit.link.recording.times import evened

_HALF_A_DAY = 43_200
_SHORTEST_PERIOD, _LONGEST_PERIOD = 0.0002, 0.26
_STAMPING_ERROR = 0.05
_BRISK = 0.3  # rad/s: far more than a gyro's bias, or than its filter's corrections
_FEWEST_STEPS = 20


def period_of(times: Array) -> float:
    """Over many samples at once, since they may be stamped in bursts."""
    lag = min(max(len(times) // 4, 1), 50)
    return float(np.median(times[lag:] - times[:-lag])) / lag if len(times) > 1 else 0.0


def is_sampling(times: Array) -> bool:
    """Whether they are as far apart as a motion sensor's samples can be."""
    return _SHORTEST_PERIOD < period_of(times) < _LONGEST_PERIOD


def unwrapped(ticks: Array, wraps: Sequence[int]) -> Array:
    wrap = next((wrap for wrap in wraps if (ticks < wrap).all()), None)
    if wrap is None or not len(ticks):
        return ticks
    return np.asarray(ticks + wrap * np.cumsum(np.diff(ticks, prepend=ticks[0]) < -wrap / 2))


def past_midnight(times_of_day: Array) -> Array:
    """A 12-hour clock goes back by half a day, and a 24-hour one by two halves."""
    return np.unwrap(times_of_day, period=_HALF_A_DAY)


def taken_at(lines: Array, stamps: Array, values: Array, holds: bool, tell: Tell) -> tuple[Array, Array]:
    """Rising times, and the values that were new at each."""
    latest = np.maximum.accumulate(stamps)
    stamps = np.where(latest - stamps < _STAMPING_ERROR, latest, stamps)
    rows = np.concatenate(list(in_order([np.column_stack([lines, stamps, values])], tell)))
    times, values = rows[:, 1], rows[:, 2:]
    new = np.append(True, (values[1:] != values[:-1]).any(1))
    kept = new | (np.diff(times, prepend=-np.inf) > 0)
    if holds:  # Only a value that outlasts the sensor's period by far was read twice.
        since_new = times - np.maximum.accumulate(np.where(new, times, -np.inf))
        kept &= new | (since_new >= min(3 * period_of(times[new]), _LONGEST_PERIOD))
    times, values = times[0] + evened(times[kept] - times[0]), values[kept]
    rising = np.diff(times, prepend=-np.inf) > 1e-5
    return times[rising], values[rising]


def rate_from_motion(counts: Array, readings: Mapping[Quantity, Array], rates: Sequence[int]) -> int:
    """The one of `rates` at which the readings add up to the changes that the device itself worked out."""
    periods = []
    if Quantity.ACCEL in readings and Quantity.SPEED_STEP in readings:
        periods.append(_ratio(_length(readings[Quantity.SPEED_STEP]), _length(readings[Quantity.ACCEL]), 1))
    if Quantity.GYRO in readings:
        speeds = np.where(np.diff(counts) == 1, _length(readings[Quantity.GYRO])[1:], np.nan)
        periods += [_ratio(turns, speeds, _BRISK) for turns in _turns(readings)]
    for period in periods:
        for rate in rates:
            if abs(period * rate - 1) < 0.025:
                return rate
    raise KinesuitError(
        "it has no times and no rate for its gyro. Export it with SampleTimeFine, or put a line such as "
        "'// Update Rate: 100Hz' at its top."
    )


def _length(vectors: Array) -> Array:
    return np.asarray(np.linalg.norm(vectors, axis=1))


def _ratio(steps: Array, speeds: Array, least: float) -> float:
    clear = (speeds > least) & np.isfinite(steps)
    return float(np.median(steps[clear] / speeds[clear])) if clear.sum() >= _FEWEST_STEPS else 0.0


def _turns(readings: Mapping[Quantity, Array]) -> list[Array]:
    """The small angle from each row to the next, by each kind of orientation that there is."""
    turns = []
    if (steps := readings.get(Quantity.TURN_STEP)) is not None:
        turns.append(2 * _length(steps[1:]))
    if (quaternions := readings.get(Quantity.QUATERNION)) is not None:
        turns.append(2 * _length(np.diff(quaternions, axis=0)))
    if (matrices := readings.get(Quantity.MATRIX)) is not None:
        turns.append(_length(np.diff(matrices, axis=0)) / np.sqrt(2))
    if (angles := readings.get(Quantity.EULER)) is not None:
        roll, pitch, yaw = np.radians(np.diff(angles, axis=0)).T
        lean = np.radians(angles[1:, 1])
        turns.append(_length(np.column_stack([roll - yaw * np.sin(lean), pitch, yaw * np.cos(lean)])))
    return turns
