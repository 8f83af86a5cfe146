"""Knee flexion on a real walk, against Vicon."""

from dataclasses import replace

import numpy as np

from harness import data
from harness.body import KNEES, degrees, follow
from kinesuit.link.firmware.replay import replay
from kinesuit.link.recording import Recording
from kinesuit.motion import quaternion
from kinesuit.motion.body import BodyModel, calibrate_recording

_STANDING = (2.0, 5.0)
_WALKING = (11.2, 20.735)


def remounted(recording: Recording, seed: int) -> Recording:
    """As if every sensor had been strapped on at a random angle."""
    turns = quaternion.normalise(np.random.default_rng(seed).normal(size=(len(recording.sensors), 1, 4)))
    vectors = quaternion.rotate(turns[recording.sensor_indices], recording.readings.reshape(-1, 3, 3))
    return replace(recording, readings=vectors.reshape(-1, 9))


def without_magnetometer(recording: Recording) -> Recording:
    return replace(recording, readings=recording.readings * np.repeat([1, 1, np.nan], 3))


def knee_errors(recording: Recording, raw: bool = True, firmware: str = "hub") -> dict[str, float]:
    events = replay(recording, firmware, raw=raw)
    times, rotations = follow(
        BodyModel(calibration=calibrate_recording(events, "standing", _STANDING)), events
    )
    stamps, *knees = np.loadtxt(data("body/walk.vicon.csv"), delimiter=",", skiprows=1).T
    standing, walking = ((stamps >= start) & (stamps < end) for start, end in (_STANDING, _WALKING))
    errors = np.array(
        [
            np.interp(stamps[walking], times, ours) - (true[walking] - true[standing].mean())
            for ours, true in zip(degrees(rotations, KNEES), knees, strict=True)
        ]
    )
    left, right = np.sqrt((errors**2).mean(1))
    figures = {
        "rms": (left + right) / 2,
        "left": left,
        "right": right,
        "offset_removed": errors.std(1).mean(),
    }
    return {name: round(float(figure), 2) for name, figure in figures.items()}
