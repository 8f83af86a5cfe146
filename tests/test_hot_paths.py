"""The host's hot paths. They run once as tests, and are timed under `pytest --benchmark-enable`."""

import pytest

from harness.workloads import count_orientations, ten_sensor_stream
from kinesuit import Orientations
from kinesuit.link.firmware.replay import replay
from kinesuit.link.segments import STANDARD_SEGMENTS
from kinesuit.motion.angles import joint_angles
from kinesuit.motion.body import BodyModel, calibrate_recording, guided_movement
from kinesuit.motion.pose import Pose
from kinesuit.sim.wearer import VirtualSuit
from tests.firmware.bench import of_type


@pytest.fixture(scope="module")
def events():
    return replay(VirtualSuit().record(guided_movement()), "node-cpython")


def test_decoding(benchmark, events):
    assert benchmark(count_orientations, ten_sensor_stream("node-cpython")) == 10 * len(
        of_type(Orientations, events)
    )


def test_a_hundred_poses(benchmark, events):
    calibration, batches = calibrate_recording(events), of_type(Orientations, events)[:100]
    poses = benchmark(lambda: [*map(BodyModel(calibration=calibration).feed, batches)])
    assert poses[-1].tracked == set(STANDARD_SEGMENTS)


def test_joint_angles_of_one_pose(benchmark):
    assert benchmark(joint_angles, Pose().rotations)["left_knee_flexion"] == 0
