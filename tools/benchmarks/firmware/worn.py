"""Tilt and heading drift beside VQF's as a suit meets them: no magnetometer, and switched on while moving."""

import numpy as np

from harness import data
from harness.fusion.worn import MEASURES, trial_errors
from kinesuit.motion.quaternion import Array

_STARTS = (5, 14, 23, 32, 41, 50)  # s into the movement
# How many samples at 286 Hz make one, and the °/s of bias added to each axis, as a standard deviation.
_CONDITIONS = {"95 Hz": (3, 0), "48 Hz": (6, 0), "95 Hz, 2°/s of bias": (3, 2)}


def _table(errors: Array) -> dict[str, dict[str, float]]:
    """`errors` is by filter and measure."""
    return {
        name: dict(zip(MEASURES, row.round(2).tolist(), strict=True))
        for name, row in zip(("Kinesuit", "VQF"), errors, strict=True)
    }


def measure() -> dict[str, object]:
    paths = sorted(data("orientation").glob("*.csv.gz"))
    # By trial, condition, start, filter and measure.
    errors = np.array([trial_errors(path, _STARTS, _CONDITIONS.values()) for path in paths])
    means = errors.mean(axis=(0, 2))
    tilt, drift = means[0, 0] / means[0, 1]
    return {
        "value": round(drift, 3),
        "unit": "× VQF's heading drift",
        "target": 0.8,
        "tilt_ratio": round(tilt, 3),
        "means": {name: _table(row) for name, row in zip(_CONDITIONS, means, strict=True)},
        "worst_cut": _table(errors[:, 0].max(axis=(0, 1))),
        "trials": {
            path.name.removesuffix(".csv.gz"): _table(row)
            for path, row in zip(paths, errors[:, 0].mean(axis=1), strict=True)
        },
    }
