"""Real people, through the real firmware."""

import numpy as np
import pytest

from harness.body import KNEES, degrees, follow, real_squats
from harness.body.squats import run
from harness.body.walk import knee_errors, remounted, without_magnetometer
from kinesuit.errors import KinesuitError
from kinesuit.link.firmware.replay import replay
from kinesuit.link.recording import Recording
from kinesuit.link.recording.reader import read_recording
from kinesuit.link.segments import Segment
from kinesuit.motion import anatomy, quaternion
from kinesuit.motion.body import BodyModel, calibrate_recording
from kinesuit.sim.wearer import Imus


@pytest.fixture(autouse=True)
def compiler(need):
    need("g++")


def test_knees_match_vicon_with_sensors_at_any_angle_and_no_magnetometer(data):
    errors = knee_errors(without_magnetometer(remounted(read_recording(data / "body/walk.csv.gz"), 5)))
    assert errors["rms"] <= 6.5
    assert errors["offset_removed"] <= 4


@pytest.mark.parametrize("name", ["suit-10", "suit-11-no-magnetometer"])
def test_a_real_suit_moves_like_a_person(data, name):
    recording = without_magnetometer(remounted(read_recording(data / f"body/{name}.csv.gz"), 2))
    events = replay(recording.where(recording.times < 21), raw=True)
    body = BodyModel(calibration=calibrate_recording(events))
    _, rotations = follow(body, events)
    assert not body.troubles
    knees = degrees(rotations, KNEES)
    assert knees.min() > -12
    assert knees.max() > 50
    assert np.percentile(np.abs(degrees(rotations, ["neck_rotation"])), 90) < 30
    for side in ("left", "right"):
        upper_arm, forearm = (rotations[:, anatomy.INDEX[f"{side}_{p}"]] for p in ("upper_arm", "forearm"))
        forwards = quaternion.rotate(quaternion.relative(upper_arm, forearm), -quaternion.Z)[:, 1]
        assert np.percentile(forwards, 5) > -0.15
        assert forwards.max() > 0.3


def test_a_swap_in_a_real_recording_is_named(data):
    walk = read_recording(data / "body/walk.csv.gz")
    names = {Segment.RIGHT_THIGH: "right_shank", Segment.RIGHT_SHANK: "right_thigh"}
    sensors = tuple(names.get(sensor, sensor) for sensor in walk.sensors)
    with pytest.raises(KinesuitError, match="right thigh and right shank sensors seem to be swapped"):
        calibrate_recording(
            replay(Recording(sensors, walk.times, walk.sensor_indices, walk.readings), raw=True)
        )


@pytest.mark.parametrize("magnetometer", [True, False])
def test_the_squat_experiment(data, magnetometer):
    trial = run(real_squats()["13_30"], None, Imus(magnetometer=magnetometer), seed=7)
    assert trial.error <= 2
    assert abs(trial.lag) <= 10
