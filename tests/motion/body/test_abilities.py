"""Calibrating people who sit, lie, cannot straighten or lift a limb, or have limits to keep to."""

import numpy as np
import pytest

from kinesuit.errors import KinesuitError
from kinesuit.link.segments import STANDARD_SEGMENTS, Segment
from kinesuit.motion.ability import Ability
from kinesuit.motion.angles import joint_angles
from kinesuit.motion.body import BodyModel, calibrate_recording, guided_movement
from kinesuit.motion.body.calibration import still_pose
from kinesuit.motion.body.guided.guide import instructions
from kinesuit.motion.quaternion import Y
from tests.motion.body.wearer import (
    SQUAT,
    STANDING,
    errors,
    frames_of,
    posture,
    squats,
    through,
    turned,
    wear,
)

LEGS = [Segment.LEFT_THIGH, Segment.LEFT_SHANK, Segment.RIGHT_THIGH, Segment.RIGHT_SHANK]
SEATED, LYING = posture(thigh=90), still_pose("lying").rotations
LIMITS = [
    {"left_knee_flexion": (0, 30)},
    {"left_knee_flexion": (0, 0), "right_hip_flexion": (-10, 40)},
    {"right_shoulder_elevation": (0, 5), "right_elbow_flexion": (0, 45), "neck_flexion": (-5, 5)},
    {"trunk_flexion": (-5, 20), "left_hip_flexion": (0, 45)},
]


def follow(body, frames, worn=STANDARD_SEGMENTS):
    """The last pose, and each different prompt on the way."""
    prompts = {}
    for event in wear(frames, worn):
        poses = body.follow([event])
        if body.prompt:
            prompts[body.prompt.text] = body.prompt
    return poses[-1], list(prompts.values())


@pytest.mark.parametrize("pose", ["standing", "seated", "lying"])
@pytest.mark.parametrize("live", [True, False])
def test_a_knee_that_is_bent_at_calibration_is_not_the_zero(pose, live):
    ability = Ability(pose, {"left_knee": 25, "right_elbow": 80})
    routine = frames_of(guided_movement(ability, STANDARD_SEGMENTS))
    events = wear(routine, raw=True)
    poses = BodyModel(ability, None if live else calibrate_recording(events, ability)).follow(events)
    assert poses[-1].tracked == set(STANDARD_SEGMENTS)
    assert np.degrees(joint_angles(poses[-1].rotations)["left_knee_flexion"]) == pytest.approx(25, abs=1)
    assert errors(poses[-1:], routine[-1:]).max() < 2
    assert live or errors(poses, routine).max() < 4


def test_a_bent_knee_that_nobody_mentioned_is_noticed_when_it_straightens():
    routine = frames_of(guided_movement(Ability(bends={"left_knee": 20})))
    body = BodyModel()
    follow(body, np.concatenate([routine, through((1, STANDING), (2, STANDING), start=routine[-1])]))
    assert body.troubles == [("left_shank", "knee_past_zero")]


@pytest.mark.parametrize("limits", LIMITS, ids=lambda limits: "-".join(limits))
def test_no_card_asks_for_more_than_the_limits_allow_and_every_sensor_is_still_placed(limits):
    ability = Ability(limits=limits)
    routine = frames_of(guided_movement(ability, STANDARD_SEGMENTS))
    pose, prompts = follow(BodyModel(ability), np.concatenate([routine, through((1, SQUAT))]))
    shown = joint_angles(np.array([prompt.example.rotations for prompt in prompts]))
    for name, (least, most) in limits.items():
        assert least - 0.1 <= np.degrees(shown[name]).min() <= np.degrees(shown[name]).max() <= most + 0.1
    assert {prompt.text for prompt in prompts[1:]} <= set(instructions())
    assert pose.tracked == set(STANDARD_SEGMENTS)
    assert errors([pose], SQUAT).max() < 2


def test_an_arm_that_cannot_be_lifted_is_placed_by_leaning_with_it():
    worn = [Segment.HEAD, Segment.LEFT_UPPER_ARM]
    nod, lean = posture(head=-30), posture(head=-25, trunk=-25, upper_arm=-25)
    frames = through(
        (3, STANDING), (1, nod), (1, STANDING), (21, STANDING), (1, lean), (1, STANDING), (1, SQUAT)
    )
    pose, prompts = follow(BodyModel(), frames, worn)
    assert "Hold your arms against you, and lean forwards" in [prompt.text for prompt in prompts]
    assert errors([pose], SQUAT, worn).max() < 2


def test_a_small_movement_will_do_at_the_second_try():
    lift = posture(left_thigh=18)
    body = BodyModel()
    _, prompts = follow(body, through((3, STANDING), *[(1, lift), (1, STANDING)] * 2), [Segment.LEFT_THIGH])
    assert "as far as is comfortable" in "".join(prompt.problem for prompt in prompts)
    assert "Fair" in body.calibration.verdict


def test_a_crooked_movement_puts_that_sensor_in_doubt():
    lift = posture(left_thigh=40)
    wandering = [(0.6, turned(lift, way, Segment.LEFT_THIGH, axis=Y)) for way in (30, -30)]
    body = BodyModel()
    follow(body, through((3, STANDING), *wandering, (1, STANDING)), [Segment.LEFT_THIGH])
    assert "Poor" in body.calibration.verdict
    assert "left thigh sensor is in doubt" in body.troubles[0].text


def test_a_wearer_who_lies_with_sensors_on_the_legs_alone_is_not_sat_up():
    routine = frames_of(guided_movement("lying", LEGS))
    pose, _ = follow(BodyModel("lying"), routine, LEGS)
    assert errors([pose], LYING, [Segment.TRUNK, Segment.HEAD]).max() < 1


@pytest.mark.parametrize(("start", "word"), [(SEATED, "seated"), (LYING, "lying")])
@pytest.mark.parametrize("worn", [STANDARD_SEGMENTS, LEGS[:2]], ids=["ten", "one leg"])
def test_a_recording_that_starts_off_the_feet_is_calibrated_on_its_first_stand(start, word, worn):
    frames = np.concatenate([through((3, start), (2, STANDING), (3, STANDING), start=start), squats(2)])
    events = wear(frames, worn, raw=True)
    calibration = calibrate_recording(events)
    assert word in calibration.verdict
    assert errors(BodyModel(calibration=calibration).follow(events), frames, worn).max() < 3


def test_getting_up_and_sitting_down_with_no_still_stand_is_calibrated_as_seated():
    rising = posture(thigh=60, shank=-15, trunk=-30)
    frames = through(
        (3, SEATED), *[(0.7, rising), (0.7, STANDING), (0.7, rising), (0.7, SEATED)] * 3, start=SEATED
    )
    worn = [Segment.TRUNK, *LEGS]
    calibration = calibrate_recording(events := wear(frames, worn, raw=True))
    assert calibration.ability.pose == "seated"
    assert errors(BodyModel(calibration=calibration).follow(events), frames, worn).max() < 3


def test_someone_who_lies_down_on_their_back_is_not_put_face_down():
    slide = still_pose(Ability("lying", {"left_knee": 90, "right_knee": 90})).rotations
    frames = through((3, STANDING), (4, LYING), *[(2, slide), (2, LYING)] * 4)
    events = wear(frames, raw=True)
    poses = BodyModel(calibration=calibrate_recording(events)).follow(events)
    assert errors(poses, frames, [Segment.PELVIS, *STANDARD_SEGMENTS]).max() < 5


def test_lifting_a_knee_is_not_getting_up():
    frames = through(
        (3, STANDING), *[(1, posture(left_thigh=90)), (2, posture(left_thigh=90)), (1, STANDING)] * 2
    )
    for worn in (STANDARD_SEGMENTS, LEGS[:2], LEGS[:1]):
        assert not calibrate_recording(wear(frames, worn, raw=True)).remark


@pytest.mark.parametrize("bends", [{"left_hip": 10}, {"left_knee": 500}, {"left_knee": float("nan")}])
def test_a_bend_that_cannot_be_is_refused(bends):
    with pytest.raises(KinesuitError, match="bend"):
        Ability(bends=bends)
