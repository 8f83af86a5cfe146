"""The hub's filter and VQF on minutes cut from the middle of a trial, with no magnetometer."""

from collections.abc import Iterable, Sequence
from pathlib import Path

import numpy as np
import vqf

from harness.fusion import ACCEL, GYRO, SECONDS, fuse, hub_command, read_trial, samples_of
from harness.fusion.accuracy import read_truth, shifted_errors
from kinesuit.motion import quaternion
from kinesuit.motion.quaternion import Array

MEASURES = ("tilt_degrees", "drift_degrees_a_minute")
_SETTLED, _EARLY, _WHOLE = 2, 20, 60  # s


def _score(orientations: Array, samples: Array, truth: Array) -> tuple[float, float]:
    """Early RMS tilt error, at the best time shift, and the slope of the heading's error after that."""
    period = samples[0, SECONDS]
    t, known = np.arange(len(samples)) * period, np.isfinite(truth).all(axis=1)
    early, later = known & (t > _SETTLED) & (t < _EARLY), known & (t > _EARLY)
    tilt = shifted_errors(orientations[early], samples[early, GYRO] * period, truth[early])[:, 1].min()
    w, _, _, z = quaternion.multiply(orientations[later], quaternion.inverse(truth[later])).T
    heading = np.degrees(np.unwrap(2 * np.arctan2(z, w)))
    return tilt, abs(np.polyfit(t[later], heading, 1)[0]) * 60


def trial_errors(path: Path, starts: Sequence[float], conditions: Iterable[tuple[int, float]]) -> Array:
    """By condition, start, filter and measure. A condition is the samples averaged, and °/s of bias."""
    whole, (truth, moving) = read_trial(path), read_truth(path)
    step, command = whole[0, SECONDS], hub_command("hub")
    random = np.random.default_rng(len(whole))

    def score_cut(start: float, group: int, bias: float) -> list[tuple[float, float]]:
        first, period = moving.argmax() + round(start / step), group * step
        end = first + group * int(_WHOLE / period)
        means = whole[first:end].reshape(-1, group, whole.shape[1]).mean(axis=1)
        gyro, accel = means[:, GYRO] + np.radians(random.normal(0, bias, 3)), means[:, ACCEL].copy()
        samples = samples_of(period, gyro, accel)
        results = fuse(command, samples).orientation, vqf.VQF(period).updateBatch(gyro, accel)["quat6D"]
        return [_score(result, samples, truth[first + group - 1 : end : group]) for result in results]

    return np.array([[score_cut(start, *condition) for start in starts] for condition in conditions])
