from dataclasses import replace

import pytest

from kinesuit.errors import KinesuitError
from kinesuit.motion.humanoid import HumanoidRig
from kinesuit.motion.humanoid.joints import NotHumanoidError, find_joints
from kinesuit.motion.quaternion import X
from kinesuit.motion.skeleton import Clip
from tests.motion.figures import t_posed, turn

SPINE = "Hips Spine Chest Neck Head"
ARM = "{Left}Shoulder:15 {Left}Arm:28 {Left}ForeArm:25 {Left}Hand:17"
LEG = "{Left}UpLeg:43 {Left}Leg:42 {Left}Foot:15"

# An arm, a leg, and the joints of the left upper arm, forearm, hand, thigh, shank and foot.
SCHEMES = [
    (ARM, LEG, "LeftArm LeftForeArm LeftHand LeftUpLeg LeftLeg LeftFoot"),
    (
        "{Left}Collar:22 {Left}Shoulder:26 {Left}Elbow:23 {Left}Wrist:19",
        "{Left}Hip:43 {Left}Knee:42 {Left}Ankle:15",
        "LeftShoulder LeftElbow LeftWrist LeftHip LeftKnee LeftAnkle",
    ),
    (
        "{Left}Shoulder:15 {Left}UpArm:28 {Left}LowArm:25 {Left}Hand:17",
        "{Left}Hip:5 {Left}Leg:43 {Left}Shin:42 {Left}Foot:15",
        "LeftUpArm LeftLowArm LeftHand LeftLeg LeftShin LeftFoot",
    ),
    (
        "{l}clavicle:21 {l}humerus:28 {l}radius:19 {l}wrist:0 {l}hand:0 {l}fingers:7",
        "{l}hipjoint:9 {l}femur:43 {l}tibia:42 {l}foot:12 {l}toes:5",
        "lhumerus lradius lhand lfemur ltibia lfoot",
    ),
    (
        "{l}Collar:12 {l}ShldrBend:14 {l}ShldrTwist:14 {l}ForearmBend:12 {l}ForearmTwist:13 {l}Hand:17",
        "{l}ThighBend:20 {l}ThighTwist:23 {l}Shin:42 {l}Foot:15",
        "lShldrBend lForearmBend lHand lThighBend lShin lFoot",
    ),
    (
        "shoulder.{L}:15 upper_arm.{L}:14 upper_arm.{L}.001:14 forearm.{L}:12 forearm.{L}.001:13 hand.{L}:17",
        "thigh.{L}:21 thigh.{L}.001:22 shin.{L}:21 shin.{L}.001:21 foot.{L}:15",
        "upper_arm.L forearm.L hand.L thigh.L shin.L foot.L",
    ),
    (
        "R1:{left}collar:15 R1:{left}uparm:28 R1:{left}forearm:25 R1:{left}hand:17",
        "R1:{left}upleg:20 R1:{left}uplegroll:23 R1:{left}leg:42 R1:{left}foot:15",
        "R1:leftuparm R1:leftforearm R1:lefthand R1:leftupleg R1:leftleg R1:leftfoot",
    ),
    (
        "arm_{L}_0:15 arm_{L}_1:28 arm_{L}_2:25 arm_{L}_3:17",
        "leg_{L}_1:43 leg_{L}_2:42 leg_{L}_3:15",
        "arm_L_1 arm_L_2 arm_L_3 leg_L_1 leg_L_2 leg_L_3",
    ),
    ("{L}_SHOULDER:28 {L}_ELBOW:25", "{L}_HIP:43 {L}_KNEE:42", "L_SHOULDER L_ELBOW L_HIP L_KNEE"),
]


def named(skeleton, bone_map=None):
    return {segment: skeleton.names[joint] for segment, joint in find_joints(skeleton, bone_map).items()}


@pytest.mark.parametrize(("arm", "leg", "wanted"), SCHEMES, ids=[wanted.split()[0] for *_, wanted in SCHEMES])
def test_naming_schemes(arm, leg, wanted):
    found = named(t_posed(SPINE, arm, leg))
    assert [name for segment, name in found.items() if "left" in segment] == wanted.split()
    assert len(found) == 3 + 2 * len(wanted.split())
    assert [found[segment] for segment in ("pelvis", "trunk", "head")] == ["Hips", "Chest", "Head"]


def test_legs_that_hang_from_the_spine_and_arms_from_the_neck():
    arm, leg = "Bip01~{L}~UpperArm:28 Bip01~{L}~Forearm:25", "Bip01~{L}~Thigh:43 Bip01~{L}~Calf:42"
    found = named(t_posed("Pelvis Spine Spine1 Neck Head", arm, leg, arms_from=3, legs_from=1))
    assert (found["pelvis"], found["trunk"], found["right_shank"]) == ("Pelvis", "Spine1", "Bip01 R Calf")


def test_arms_are_optional_but_legs_are_not():
    assert set(named(t_posed(SPINE, "", LEG))) >= {"pelvis", "trunk", "head", "left_foot"}
    with pytest.raises(NotHumanoidError, match="no left leg"):
        named(t_posed(SPINE, ARM, ""))


def test_a_tail_makes_an_animal_only_on_all_fours():
    spine = "Hips Spine Chest Neck Tail"
    upright = t_posed(spine, "{Left}Arm:40 {Left}ForeArm:40 {Left}Hand:10", LEG)
    assert "left_hand" in HumanoidRig.fit(upright).joints
    on_all_fours = Clip.at_rest(upright)
    on_all_fours.rotations[0, upright.names.index("Spine")] = turn(X, 90)
    with pytest.raises(NotHumanoidError, match="four-legged"):
        HumanoidRig.fit(on_all_fours)


def test_a_bone_map_names_unusual_joints_and_the_rest_follow():
    skeleton = t_posed("a b c d kopf", "x{L}1:28 x{L}2:25 x{L}3:17", "y{L}1:43 y{L}2:42 y{L}3:15")
    with pytest.raises(NotHumanoidError):
        named(skeleton)
    bone_map = {"left_thigh": "yL1", "right_shank": "yR2", "left_upper_arm": "xL1", "right_upper_arm": "xR1"}
    found = named(skeleton, bone_map | {"head": "kopf"})
    assert " ".join(found.values()) == "a c kopf xL1 xL2 xL3 xR1 xR2 xR3 yL1 yL2 yL3 yR1 yR2 yR3"


@pytest.mark.parametrize(
    ("bone_map", "message"),
    [
        ({"nose": "Head"}, "'nose'; the segments are pelvis"),
        ({"head": "Haed"}, "no such joint. Did you mean 'Head'"),
        ({"left_thigh": "LeftFoot", "left_shank": "LeftLeg"}, "left shank does not hang from its left thigh"),
        ({"left_shank": "Hips"}, "left shank does not hang"),
        ({"left_foot": "Head"}, "left foot does not hang"),
        ({"trunk": "Head"}, "'Head' cannot be both"),
    ],
)
def test_mistakes_in_a_bone_map(bone_map, message):
    with pytest.raises(KinesuitError, match=message):
        named(t_posed(SPINE, ARM, LEG), bone_map)


def test_a_skeleton_with_no_size_is_refused():
    skeleton = t_posed(SPINE, ARM, LEG)
    with pytest.raises(NotHumanoidError):
        named(replace(skeleton, offsets=skeleton.offsets * 0))
