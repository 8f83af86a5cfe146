import numpy as np
import pytest
from numpy.testing import assert_allclose

from kinesuit.link.segments import Segment
from kinesuit.motion import anatomy
from kinesuit.motion.pose import Motion, Pose
from kinesuit.motion.quaternion import X, Z
from kinesuit.sources.source import Playback
from tests.motion.figures import degrees_apart, posed, turn

TURNING = Motion(0.5, posed(pelvis=turn(Z, [0, 40, 80])), np.outer([0, 1, 2], X))


def test_the_neutral_body_is_of_standard_height_with_its_soles_on_the_floor():
    ends = Pose().joint_positions() + anatomy.ENDS
    assert_allclose([ends[:, 2].min(), ends[:, 2].max()], [0, 1.75], atol=1e-12)
    assert ends[anatomy.INDEX[Segment.LEFT_HAND], 0] == -ends[anatomy.INDEX[Segment.RIGHT_HAND], 0] < 0


def test_a_raised_leg_carries_its_foot():
    joints = Pose(rotations=posed(left_thigh=turn(X, 90))).joint_positions()
    assert_allclose(joints[anatomy.INDEX[Segment.LEFT_FOOT]], [-0.09, 0.85, anatomy.HIP_HEIGHT], atol=1e-12)


@pytest.mark.parametrize(("time", "frame"), [(-1, 0), (0.25, 0.5), (1, 2), (9, 2)])
def test_a_motion_interpolates_between_its_frames_and_holds_outside_them(time, frame):
    pose = TURNING.pose_at(time)
    assert degrees_apart(pose.rotation(Segment.HEAD), turn(Z, 40 * frame)) < 1e-9
    assert_allclose(pose.position, frame * X)


@pytest.mark.parametrize("reads", [[5], [0, 0.1, 0.6, 0.6, 1], np.arange(0, 1.1, 0.03)])
def test_playback_gives_every_frame_once_however_often_it_is_read(reads):
    with Playback(TURNING) as source:
        updates = [source.read(now) for now in reads]
    assert [pose.time for update in updates for pose in update.poses] == [0, 0.5, 1]
    assert [update.finished for update in updates] == [now >= 1 for now in reads]
