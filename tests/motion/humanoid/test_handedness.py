from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_allclose

from kinesuit.motion import bvh, humanoid, quaternion
from kinesuit.motion.angles import joint_angles
from kinesuit.motion.pose import Motion, Pose
from kinesuit.motion.quaternion import IDENTITY, X
from kinesuit.motion.skeleton import Clip
from kinesuit.studio.stage import Staging
from tests.motion.figures import restyled, squat, turn


def left_handed(clip, axis):
    flip = 1 - 2 * np.eye(3)[axis]
    old = clip.skeleton
    skeleton = replace(old, offsets=old.offsets * flip, end_offsets=old.end_offsets * flip)
    return Clip(skeleton, clip.frame_time, clip.rotations * [1, *-flip], clip.translations * flip)


def assert_same_angles(ours, theirs):
    angles = joint_angles(theirs.rotations)
    for name, angle in joint_angles(ours.rotations).items():
        assert_allclose(np.cos(angle - angles[name]), 1, atol=1e-4, err_msg=name)


@pytest.mark.parametrize(
    ("axes", "axis"), [(IDENTITY, 0), (IDENTITY, 1), (turn(X, -90), 0), (turn(X, -90), 2)]
)
def test_a_left_handed_file_gives_the_same_movement(axes, axis):
    motion = squat()
    assert_same_angles(humanoid.motion_from_clip(left_handed(restyled(motion, axes=axes), axis)), motion)


def test_toes_alone_show_it():
    standing = restyled(Motion(0.1, Pose().rotations[None], Pose().position[None]))
    assert not humanoid.HumanoidRig.fit(standing).left_handed
    assert humanoid.HumanoidRig.fit(left_handed(standing, 1)).left_handed


def test_it_is_shown_unmirrored_and_driven_in_its_own_axes():
    right = restyled(squat())
    left = left_handed(right, 0)
    stage = Staging.fit(left)
    assert_allclose(stage.points(left), Staging.fit(right).points(right), atol=1e-6)
    driven = stage.rig.to_clip(stage.rig.to_motion(left))
    assert_allclose(driven.to_world()[1], left.to_world()[1], atol=1e-6)
    assert quaternion.angle(quaternion.relative(driven.rotations, left.rotations)).max() < 1e-6


def test_no_public_file_is_taken_for_left_handed_and_each_is_when_reflected(data):
    for path in (path for path in (data / "bvh").iterdir() if path.suffix.lower() == ".bvh"):
        clip = bvh.read(path)
        clip = clip[:: 1 + len(clip) // 50]
        try:
            rig = humanoid.HumanoidRig.fit(clip)
        except humanoid.NotHumanoidError:
            continue
        assert not rig.left_handed, path.name
        assert humanoid.HumanoidRig.fit(left_handed(clip, 2)).left_handed, path.name
