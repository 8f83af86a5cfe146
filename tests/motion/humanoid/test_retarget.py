from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_allclose

from kinesuit.link.segments import Segment
from kinesuit.motion import anatomy, bvh, humanoid, quaternion
from kinesuit.motion.humanoid.retarget import HumanoidRig
from kinesuit.motion.pose import Motion, Pose
from kinesuit.motion.quaternion import IDENTITY, X, Y, Z, multiply
from tests.motion.figures import degrees_apart, posed, restyled, squat, t_posed, tumbling, turn

Z_UP = turn(Z, 180)
Y_UP = multiply(turn(X, -90), Z_UP)


def arms_out(degrees, twist=0):
    return {
        "left_upper_arm": multiply(turn(Y, degrees), turn(Z, twist)),
        "right_upper_arm": multiply(turn(Y, -degrees), turn(Z, -twist)),
    }


def along_one_axis():
    """Every bone points up at rest, the feet too."""
    toes_down = quaternion.between(anatomy.ENDS[-1], -Z)
    upended = {
        f"{side}_{part}": turn(X, 180) for side in ("left", "right") for part in ("thigh", "upper_arm")
    }
    return posed(**upended, left_foot=toes_down, right_foot=toes_down)


RESTS = {
    "arms down": posed(),
    "T": posed(**arms_out(90)),
    "A": posed(**arms_out(45)),
    "T with the palms forward": posed(**arms_out(90, twist=90)),
    "splayed legs": posed(**arms_out(90), left_thigh=turn(Y, 20), right_thigh=turn(Y, -20)),
    "bent elbows": posed(**arms_out(45), left_forearm=turn(X, 35), right_forearm=turn(X, 35)),
    "along one axis": along_one_axis(),
}
FEET = [anatomy.INDEX[Segment.LEFT_FOOT], anatomy.INDEX[Segment.RIGHT_FOOT]]


@pytest.mark.parametrize(("axes", "unit"), [(Y_UP, 0.01), (Z_UP, 0.0254), (Y_UP, 1000)], ids=["Y", "Z", "km"])
@pytest.mark.parametrize("rest", RESTS)
def test_any_rest_pose_up_axis_and_unit_gives_the_same_motion(rest, axes, unit):
    truth = squat()
    motion = humanoid.motion_from_clip(restyled(truth, RESTS[rest], axes, unit))
    errors = degrees_apart(motion.rotations, truth.rotations).max(0)
    # Bones along one axis do not show where the sole is, so a typical foot is assumed.
    guessed = rest == "along one axis"
    assert np.delete(errors, FEET).max() < 0.01
    assert errors[FEET].max() < (5 if guessed else 0.01)
    assert_allclose(motion.positions, truth.positions, atol=0.015 if guessed else 1e-6)


@pytest.mark.parametrize("axes", [Y_UP, Z_UP])
def test_lying_down_throughout_is_not_taken_for_standing(axes):
    lying = Motion(0.1, np.stack([posed(pelvis=turn(X, 90))] * 2), np.array([[0, 0, 0.1], [0, 0.02, 0.1]]))
    motion = humanoid.motion_from_clip(restyled(lying, RESTS["T"], axes))
    assert degrees_apart(motion.rotations, lying.rotations).max() < 0.01


def test_a_skeleton_that_rests_y_up_can_move_z_up():
    truth = squat()
    clip = restyled(truth, multiply(turn(X, 90), RESTS["T"]), Z_UP)
    assert degrees_apart(humanoid.motion_from_clip(clip).rotations, truth.rotations).max() < 0.01


def test_a_performers_knock_knees_are_not_calibrated_away():
    truth = squat()
    rotations = truth.rotations.copy()
    shank = anatomy.INDEX[Segment.LEFT_SHANK]
    rotations[:, shank] = multiply(rotations[:, shank], turn(Y, np.linspace(4, 10, len(truth))))
    motion = humanoid.motion_from_clip(restyled(replace(truth, rotations=rotations), RESTS["T"], Y_UP))
    assert degrees_apart(motion.rotations, rotations).max() < 0.01


@pytest.mark.parametrize("rest", RESTS)
def test_a_rig_puts_any_pose_on_its_skeleton(rest):
    rig = HumanoidRig.fit(restyled(squat(), RESTS[rest], Y_UP, 0.01))
    pose = tumbling().pose_at(0)
    _, positions = rig.skeleton.to_world(*rig.pose(pose))
    assert_allclose(quaternion.rotate(rig.axes, positions) * rig.scale, pose.joint_positions(), atol=1e-9)


def test_a_skeleton_alone_makes_a_rig_whose_spine_curves():
    arm, leg = "{L}Collar:9 {L}Arm:28 {L}Forearm:25", "{L}Thigh:43 {L}Shin:42"
    rig = HumanoidRig.fit(t_posed("Hips Spine Chest Neck Head", arm, leg))
    local, translations = rig.pose(Pose(rotations=posed(trunk=turn(X, -40))))
    assert degrees_apart(local[:6], [IDENTITY, *[turn(X, 20)] * 2, *[IDENTITY] * 3]).max() < 1e-6
    assert_allclose(translations[0], [0, 92, 0], atol=1e-9)
    assert degrees_apart(local[rig.joints[Segment.LEFT_UPPER_ARM]], turn(Z, -90)) < 1e-6


@pytest.mark.parametrize("toe", [(0, 0, 15), (0, -7, 15), (0, -7, 3)], ids=["level", "usual", "steep"])
def test_a_foot_that_stands_at_rest_is_flat_however_its_bone_slopes(toe):
    clip = restyled(squat(), RESTS["T"], Y_UP, 0.01)
    ends = np.vstack([clip.skeleton.end_offsets[:-2], toe, toe])
    motion = humanoid.motion_from_clip(replace(clip, skeleton=replace(clip.skeleton, end_offsets=ends)))
    assert degrees_apart(motion.rotations, squat().rotations).max() < 0.01


def test_public_rigs_give_back_the_motion_put_on_them(data):
    truth = squat(5)
    for name in ("accad-Male1_B3_Walk", "geno-Geno_stance", "makehuman-walk1", "cmu-35_17"):
        rig = HumanoidRig.fit(bvh.read(data / f"bvh/{name}.bvh"))
        motion = rig.to_motion(rig.to_clip(truth))
        assert degrees_apart(motion.rotations, truth.rotations).max() < 1e-6
        assert_allclose(motion.positions, truth.positions, atol=1e-9)
