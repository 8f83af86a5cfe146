"""Ten minutes of real squats, looped, through virtual IMUs with no magnetometer and a different bias on each.

`value` is the largest error in knee flexion or thigh rotation, in degrees, with constant biases.
"""

from dataclasses import replace

import numpy as np

from harness.body import KNEES, THIGHS, degrees, follow, real_squats, rms
from kinesuit.link.events import Event, Orientations
from kinesuit.link.firmware.replay import replay
from kinesuit.link.segments import STANDARD_SEGMENTS, Segment
from kinesuit.motion import quaternion
from kinesuit.motion.anatomy import INDEX
from kinesuit.motion.body import BodyModel, Calibration, calibrate_recording, guided_movement
from kinesuit.motion.body.inference import complete
from kinesuit.motion.body.parts import ARMS
from kinesuit.motion.making.sequence import after_lead_in, glide, join
from kinesuit.motion.pose import Motion
from kinesuit.motion.quaternion import Array, Z
from kinesuit.sim.wearer import Imus, VirtualSuit

_SECONDS = 600
_WORN = [s for s in STANDARD_SEGMENTS if s not in ARMS and s != Segment.HEAD]
_IMUS = Imus(magnetometer=False, gyro_bias=float(np.radians(1)))
_WARMING = {"constant bias": 0.0, "warming": float(np.radians(0.1))}
"""The spread of each gyro axis's change in bias over the session."""


def measure() -> dict[str, object]:
    figures = {
        f"{clip}, {name}": _run(squats, warming, seed)
        for seed, (clip, squats) in enumerate(real_squats().items())
        for name, warming in _WARMING.items()
    }
    worst = max(
        max(run["knee_worst"], run["thigh_worst"]) for name, run in figures.items() if "constant" in name
    )
    return {"value": worst, "unit": "degrees", **figures}


def _run(squats: Motion, warming: float, seed: int) -> dict[str, float]:
    loop = [squats, glide(squats.pose_at(squats.duration), squats.pose_at(0), 1)]
    session = join(loop * int(np.ceil(_SECONDS / (squats.duration + 1))))
    whole = after_lead_in(guided_movement(worn=_WORN), session)
    recording = VirtualSuit(_WORN, _IMUS, seed).record(whole)
    change = np.random.default_rng(seed).normal(0, warming, (len(_WORN), 3))
    readings = recording.readings.copy()
    readings[:, :3] += change[recording.sensor_indices] * recording.times[:, None] / _SECONDS
    recording = replace(recording, readings=readings)

    start = whole.duration - session.duration
    calibration = calibrate_recording(replay(recording.where(recording.times < start), raw=True))
    events = replay(recording)
    times, rotations = follow(BodyModel(calibration=calibration), events)
    truth = whole.sample(times)[0]
    # There is no pelvis sensor, so the truth's pelvis is inferred too: what remains is the sensors' error.
    names = KNEES + THIGHS
    true_angles = degrees(_completed(truth[::10]), names)
    errors = degrees(rotations[::10], names) - true_angles
    unheld = degrees(_completed(_unconstrained(events, calibration)[::10]), names) - true_angles
    return {
        "knee_rms": rms(errors[:2]),
        "knee_worst": _worst(errors[:2]),
        "thigh_rms": rms(errors[2:]),
        "thigh_worst": _worst(errors[2:]),
        "knee_worst_unconstrained": _worst(unheld[:2]),
        "thigh_worst_unconstrained": _worst(unheld[2:]),
    }


def _unconstrained(events: list[Event], calibration: Calibration) -> Array:
    batches = [event.quaternions for event in events if isinstance(event, Orientations)]
    rotations = np.tile(quaternion.IDENTITY, (len(batches), len(Segment), 1))
    for segment, facing in calibration.facings.items():
        rotations[:, INDEX[segment]] = quaternion.multiply(
            quaternion.about(Z, -facing), [batch[segment] for batch in batches], calibration.mounts[segment]
        )
    return rotations


def _completed(frames: Array) -> Array:
    frames = frames.copy()
    for rotations in frames:
        complete(rotations, frozenset(_WORN))
    return frames


def _worst(errors: Array) -> float:
    return round(float(np.abs(errors).max()), 2)
