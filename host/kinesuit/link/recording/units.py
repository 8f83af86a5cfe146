"""Catches a recording in the wrong units before it is fused into nonsense."""

import numpy as np
from numpy.typing import NDArray

from kinesuit.errors import KinesuitError
from kinesuit.link.recording import Recording

Array = NDArray[np.float64]

_FASTEST_GYRO = 75  # rad/s: more than any chip measures
_LIGHTEST, _HEAVIEST = 5, 25  # m/s²: nobody falls, or is whirled, for most of a recording
_BLOCK_SECONDS = 0.1


def check_units(recording: Recording) -> None:
    # Zeros come from a chip that has failed, which the firmware names, and the rest of the suit is of use.
    sound = (np.abs(recording.readings[:, :6]) < 1e6).all(1) & recording.readings[:, 3:6].any(1)
    for index, sensor in enumerate(recording.sensors):
        rows = sound & (recording.sensor_indices == index)
        if rows.any() and (problem := _problem(recording.times[rows], recording.readings[rows])):
            raise KinesuitError(f"the {sensor} sensor's {problem}")


def _problem(times: Array, readings: Array) -> str:
    gyro, accel = readings[:, :3], readings[:, 3:6]
    steps = np.diff(np.unique(times))
    interval = float(np.median(steps)) if len(steps) else 0.01
    lightest, gravity = np.percentile(np.linalg.norm(accel, axis=1), [25, 50])
    if interval > 0.1 or interval < 0.0004:
        return f"samples are {interval:g} s apart. Give t in seconds, at 25 to 1,000 samples a second."
    if 0.85 < gravity < 1.2 and lightest > 0.75 * gravity:
        return (
            f"acceleration is about {gravity:.2f}, so it seems to be in g. Multiply it by gravity, 9.81 m/s²."
        )
    if gravity < _LIGHTEST:
        return (
            f"acceleration is about {gravity:.2f}, so gravity seems to have been removed. Without it "
            "nothing shows which way is down: save the raw acceleration in m/s², not the linear one."
        )
    if gravity > 300 or lightest > _HEAVIEST:
        return f"acceleration is about {gravity:.0f}. Give it in m/s², in which gravity is 9.81."
    if np.percentile(np.abs(gyro).max(1), 90) > _FASTEST_GYRO or _overstates_tilting(gyro, accel, interval):
        return "gyro seems to be in degrees a second. Divide it by 57.296 for rad/s."
    return ""


def _overstates_tilting(gyro: Array, accel: Array, interval: float) -> bool:
    """Whether gravity turns the way that the gyro says, but some 57 times less."""
    block = max(round(_BLOCK_SECONDS / interval), 1)
    count = len(gyro) // block
    if count < 10:
        return False
    gyro, up = (values[: count * block].reshape(count, block, 3).mean(1) for values in (gyro, accel))
    up /= np.linalg.norm(up, axis=1, keepdims=True) + 1e-9
    seen = np.diff(up, axis=0) / (block * interval)
    expected = np.cross(up[1:] + up[:-1], gyro[1:] + gyro[:-1]) / 4
    seen_size, expected_size = np.sqrt((seen**2).sum(1).mean()), np.sqrt((expected**2).sum(1).mean())
    agreement = (seen * expected).sum(1).mean() / (seen_size * expected_size + 1e-12)
    return bool(expected_size > max(10 * seen_size, 1) and agreement > 0.1)
