from itertools import combinations

import numpy as np
import pytest

from kinesuit.errors import KinesuitError
from kinesuit.link.events import Orientations
from kinesuit.link.segments import STANDARD_SEGMENTS, Segment
from kinesuit.motion import quaternion
from kinesuit.motion.ability import STILL_POSES, Ability
from kinesuit.motion.body import BodyModel, guided_movement
from kinesuit.motion.body.guided.routine import steps_for
from kinesuit.motion.quaternion import Y
from tests.motion.body.wearer import (
    SQUAT,
    STANDING,
    errors,
    frames_of,
    posture,
    through,
    turned,
    wear,
)

ROUTINE = frames_of(guided_movement())
SIDEWAYS = turned(STANDING, -50, *(s for s in Segment if s.startswith("right") or s == "head"), axis=Y)
AFTERWARDS = through((1, SQUAT), (1, SIDEWAYS), (1, posture(heading=120, thigh=40, forearm=60)))


def prompts(body, events):
    seen = []
    for event in events:
        body.follow([event])
        if body.prompt:
            seen.append(body.prompt)
    return seen


def first_problem(events, pose="standing"):
    body = BodyModel(pose)
    for event in events:
        body.follow([event])
        if body.prompt and body.prompt.problem:
            return body.prompt.problem
    return ""


@pytest.mark.parametrize("pose", STILL_POSES)
@pytest.mark.parametrize("compass", [False, True])
def test_sensors_at_any_angle_move_the_body_the_right_way(pose, compass):
    routine = frames_of(guided_movement(pose))
    events = wear(np.concatenate([routine, AFTERWARDS]), Segment, compass=compass, seed=3)
    poses = BodyModel(pose).follow(events)[len(routine) :]
    assert errors(poses, AFTERWARDS, Segment).max() < 1
    assert poses[-1].tracked == set(Segment)


@pytest.mark.parametrize("segment", Segment)
def test_one_sensor_is_enough(segment):
    poses = BodyModel().follow(wear(np.concatenate([ROUTINE, AFTERWARDS]), [segment]))[len(ROUTINE) :]
    assert errors(poses, AFTERWARDS, [segment]).max() < 1
    assert poses[-1].tracked == {segment}


def test_a_head_sensor_needs_only_a_nod():
    frames = through((3, STANDING), (0.5, posture(head=-25)), (0.5, STANDING))
    body = BodyModel()
    texts = {prompt.text for prompt in prompts(body, wear(frames, [Segment.HEAD])[1:])}
    assert body.prompt is None
    assert len(texts) == 3
    assert "Nod, looking down" in texts


def test_the_routine_is_short_and_its_progress_only_rises():
    motion = guided_movement()
    seen = prompts(BodyModel(), wear(frames_of(motion)))
    assert motion.duration < 12
    assert np.diff([prompt.progress for prompt in seen]).min() >= 0
    assert seen[-1].progress > 0.9
    assert all(prompt.example and not prompt.problem for prompt in seen)


def test_it_waits_for_a_slow_wearer_who_rolls_their_arms():
    arms = [segment for segment in Segment if segment.endswith("forearm")]
    keys = [(4, STANDING)]
    for step in steps_for(STANDARD_SEGMENTS):
        palms_down = quaternion.multiply(step.example(Ability()).rotations, turned(STANDING, 70, *arms))
        keys += [(3, STANDING), (2, palms_down), (2, palms_down), (2, STANDING)]
    routine = through(*keys)
    poses = BodyModel().follow(wear(np.concatenate([routine, AFTERWARDS])))[len(routine) :]
    assert errors(poses, AFTERWARDS).max() < 5


def test_nothing_is_tracked_until_the_wearer_is_calibrated():
    poses = BodyModel().follow(wear(through((4, STANDING))))
    assert not any(pose.tracked for pose in poses)
    assert poses[-1].time == pytest.approx(4)


def test_moving_during_the_still_pose_names_the_sensor_and_starts_again():
    fidget = through((1, STANDING), (0.5, posture(left_forearm=30)), (0.5, STANDING))
    events = wear(np.concatenate([fidget, ROUTINE]))
    assert first_problem(events) == "The left forearm sensor moved. Hold still."
    assert BodyModel().follow(events)[-1].tracked == set(STANDARD_SEGMENTS)


@pytest.mark.parametrize("pair", list(combinations(STANDARD_SEGMENTS, 2)), ids="-".join)
def test_any_swap_is_named(pair):
    problem = first_problem(wear(ROUTINE, swap=pair))
    assert "swapped" in problem
    assert all(segment.label in problem for segment in pair)


@pytest.mark.parametrize("other", [Segment.RIGHT_FOREARM, Segment.LEFT_SHANK, Segment.HEAD])
def test_a_swap_is_named_after_a_t_pose(other):
    events = wear(frames_of(guided_movement("t-pose")), swap=(Segment.LEFT_FOREARM, other))
    problem = first_problem(events, "t-pose")
    assert "swapped" in problem
    assert "left forearm" in problem
    assert other.label in problem


def test_scratching_an_ear_is_not_a_swap():
    frames = through((3, STANDING), (1, posture(right_forearm=140)), (1, STANDING))
    assert not first_problem(wear(frames, [Segment.LEFT_THIGH, Segment.RIGHT_FOREARM]))
    nod = through((1, posture(head=-40)), (1, STANDING))
    assert not first_problem(wear(np.concatenate([frames[:76], nod]), [Segment.LEFT_THIGH, Segment.HEAD]))


def test_a_movement_that_the_wearer_cannot_make_leaves_that_sensor_out():
    worn = [Segment.HEAD, Segment.LEFT_SHANK]
    frames = through((3, STANDING), (0.5, posture(head=-30)), (0.5, STANDING), (23, STANDING))
    body = BodyModel()
    assert body.follow(wear(frames, worn))[-1].tracked == {Segment.HEAD}
    assert body.prompt is None


def test_a_new_sensor_or_a_request_starts_a_new_calibration():
    events = wear(ROUTINE, [Segment.HEAD])
    for restart in (BodyModel.calibrate, lambda body: body.feed(Orientations(12.0, {"trunk": (1, 0, 0, 0)}))):
        body = BodyModel()
        body.follow(events)
        assert body.prompt is None
        restart(body)
        assert body.prompt is not None


def test_unassigned_sensors_are_waited_out():
    body = BodyModel()
    assert not body.feed(Orientations(0.0, {"sensor_0": (1, 0, 0, 0)})).tracked
    assert "assigned" in body.prompt.text


def test_an_unknown_pose_is_refused():
    with pytest.raises(KinesuitError, match="standing, t-pose, seated, lying"):
        BodyModel("lotus")
