"""Cortex-M7 instructions for one nine-axis sample of fusion, counted under emulation on a real recording.

`value` is at the recording's own 286 Hz. Corrections come five times a second at any rate, so each sample's
share of them is larger at the suit's 100 Hz, for which the same recording is resampled.
"""

import numpy as np

from harness import data
from harness.fusion import SECONDS, execute, hub_command, read_trial
from kinesuit.motion.quaternion import Array

_SUIT_RATE = 100


def _resampled(samples: Array, rate: float) -> Array:
    """Each is the mean of the readings in its period, as a chip's own filter would roughly give."""
    times = np.cumsum(samples[:, SECONDS])
    totals = np.cumsum(samples * samples[:, [SECONDS]], axis=0)
    ends = np.arange(times[0], times[-1], 1 / rate)
    means = np.column_stack([np.diff(np.interp(ends, times, total)) * rate for total in totals.T])
    means[:, SECONDS] = 1 / rate
    return means


def measure() -> dict[str, object]:
    samples = read_trial(data("orientation/21_undisturbed_fast_combined.csv.gz"))
    command = hub_command("m7", "count.cpp")
    mean, largest, state = execute(command, samples)
    return {
        "value": round(mean, 1),
        "unit": "instructions a sample",
        "target": 344,
        "rate_hz": round(1 / samples[0, SECONDS]),
        "at_100_hz": round(execute(command, _resampled(samples, _SUIT_RATE))[0], 1),
        "costliest_sample": int(largest),
        "state_bytes": int(state),
        "samples": len(samples),
    }
