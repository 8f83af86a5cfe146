"""Leg angles in real exercise, with no magnetometer, against laboratories' angles.

`value` is the mean RMS error of knee flexion, in degrees. Both systems take standing as zero.
"""

import json

import numpy as np

from harness import data
from harness.body import degrees, follow, rms
from harness.body.walk import without_magnetometer
from kinesuit.link.firmware.replay import replay
from kinesuit.link.recording.reader import read_recording
from kinesuit.motion.body import BodyModel, calibrate_recording

_KINDS = ("knee_flexion", "hip_flexion", "hip_abduction", "thigh_rotation")
_STANDING = (2.0, 5.0)


def measure() -> dict[str, object]:
    errors: dict[str, dict[str, list[float]]] = {kind: {} for kind in _KINDS}
    for name, trial in json.loads(data("limbs/index.json").read_text(encoding="utf-8")).items():
        events = replay(without_magnetometer(read_recording(data(f"limbs/{name}.csv.gz"))), raw=True)
        body = BodyModel(calibration=calibrate_recording(events, "standing", _STANDING))
        times, rotations = follow(body, events)
        truth = np.genfromtxt(data(f"limbs/{name}.truth.csv"), delimiter=",", names=True)
        truth = truth[(truth["t"] >= trial["scored"][0]) & (truth["t"] <= trial["scored"][1])]
        for angle, standing in trial["standing_truth"].items():
            if (kind := angle.partition("_")[2]) in errors:
                (ours,) = degrees(rotations, [angle])
                ours -= ours[(times >= _STANDING[0]) & (times < _STANDING[1])].mean()
                error = rms(np.interp(truth["t"], times, ours) - truth[angle] + standing)
                errors[kind].setdefault(trial["person"], []).append(error)
    means = {kind: round(float(np.concatenate([*each.values()]).mean()), 1) for kind, each in errors.items()}
    people = {
        f"{kind}, {person}": round(float(np.mean(own)), 1)
        for kind, each in errors.items()
        for person, own in each.items()
    }
    return {"value": means["knee_flexion"], "unit": "degrees", **means, **people}
