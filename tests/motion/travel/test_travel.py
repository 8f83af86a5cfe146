from dataclasses import replace

import numpy as np
import pytest

from kinesuit.link.events import Landing, Takeoff
from kinesuit.link.segments import STANDARD_SEGMENTS, Segment
from kinesuit.motion import anatomy, floor, quaternion
from kinesuit.motion.body.inference import complete
from kinesuit.motion.making.recorder import Recorder
from kinesuit.motion.pose import ALL_SEGMENTS, Pose
from kinesuit.motion.travel import Travel
from kinesuit.sim import roaming
from tests.motion.body.wearer import SQUAT, STANDING, STEP, posture, squats, through

STANDARD = frozenset(STANDARD_SEGMENTS)
LEGS = frozenset(s for s in Segment if s.endswith(("thigh", "shank")))
SUITS = pytest.mark.parametrize("worn", [STANDARD, ALL_SEGMENTS, LEGS], ids=["standard", "whole", "legs"])
SEATED = posture(thigh=90)
LYING = dict.fromkeys(("pelvis", "trunk", "head", "upper_arm", "forearm", "thigh", "shank"), 90)


def placed(frames, step=STEP, worn=STANDARD, jumps=(), height=1.75, late=0.05):
    travel, jumps, poses = Travel(height), list(jumps), []
    for frame, rotations in enumerate(frames.copy()):
        while jumps and jumps[0].time + late <= frame * step:
            travel.note(jumps.pop(0))
        complete(rotations, worn)
        poses.append(travel.place(Pose(frame * step, rotations, tracked=worn)))
    return poses


def path(poses):
    return np.array([pose.position for pose in poses])


def take(poses):
    recorder = Recorder(poses[1].time)
    recorder.add_poses(poses)
    return recorder.motion().positions


def announced(motion, height):
    middle, half = motion.times[motion.positions[:, 2].argmax()], (2 * height / 9.81) ** 0.5
    start = middle - half
    return [Takeoff(start, "trunk", start), Landing(middle + half, "trunk", start, height)]


def clearances(pose):
    return floor.points(pose.rotations)[:, 2] + pose.position[2] - floor.CLEARANCE


@SUITS
@pytest.mark.parametrize(("turn", "every"), [(0, 1), (np.pi, 1), (-np.pi, 4)])
def test_a_walk_follows_its_path(worn, turn, every):
    walk = roaming.walk(8, turn)
    errors = path(placed(walk.rotations[::every], 0.01 * every, worn)) - walk.positions[::every]
    assert np.linalg.norm(errors[:, :2], axis=1).max() < 0.12 * 8 * 0.55
    assert np.sqrt(np.mean(errors[:, 2] ** 2)) < 0.04


def test_a_walk_on_sensors_that_report_in_turn():
    walk, travel, rotations = roaming.walk(6), Travel(), Pose().rotations
    for frame, time in enumerate(walk.times):
        fresh = anatomy.SEGMENTS[frame % 4 :: 4]
        rotations[frame % 4 :: 4] = walk.rotations[frame, frame % 4 :: 4]
        complete(rotations, STANDARD)
        pose = travel.place(Pose(time, rotations.copy(), tracked=STANDARD), fresh)
    assert pose.position[1] == pytest.approx(3.3, rel=0.12)


def test_a_walk_backwards_goes_backwards():
    assert path(placed(roaming.walk(6).rotations[::-1], 0.01))[-1, 1] == pytest.approx(-3.3, rel=0.12)


def test_with_a_leg_unseen_the_figure_stays_on_its_spot():
    worn = frozenset({Segment.LEFT_THIGH, Segment.LEFT_SHANK})
    assert np.abs(path(placed(roaming.walk(3).rotations, 0.01, worn))[:, :2]).max() < 1e-9


@pytest.mark.parametrize("worn", [STANDARD, ALL_SEGMENTS])
@pytest.mark.parametrize("height", [0.12, 0.4])
def test_a_jump_is_guessed_live_and_right_in_the_take(worn, height):
    jump = roaming.jump(height)
    poses, truth = placed(jump.rotations, 0.01, worn, announced(jump, height)), jump.positions[:, 2]
    assert path(poses)[:, 2].max() == pytest.approx(truth.max(), abs=0.15)
    assert np.abs(np.diff(path(poses)[:, 2])).max() < 0.07
    assert take(poses)[:, 2].max() == pytest.approx(truth.max(), abs=0.04)
    assert np.sqrt(np.mean((take(poses)[:, 2] - truth) ** 2)) < 0.025
    assert np.abs(poses[-1].position[:2]).max() < 0.12


def test_a_jump_forwards_carries_on_through_the_air():
    jump = roaming.jump(0.25, forwards=0.8)
    assert placed(jump.rotations, 0.01, STANDARD, announced(jump, 0.25))[-1].position[1] == pytest.approx(
        0.8, abs=0.25
    )


def test_a_jump_is_as_many_metres_for_a_child():
    jump = roaming.jump(0.25)
    poses = placed(jump.rotations, 0.01, ALL_SEGMENTS, announced(jump, 0.25), height=1.4)
    assert poses[-1].size == pytest.approx(0.8)
    assert (take(poses)[:, 2].max() - 1.0) * 0.8 == pytest.approx(0.25, abs=0.02)


def test_a_jump_whose_landing_is_lost_still_ends_and_one_whose_takeoff_is_lost_is_in_the_take():
    jump = roaming.jump(0.25)
    takeoff, landing = announced(jump, 0.25)
    assert placed(jump.rotations, 0.01, ALL_SEGMENTS, [takeoff])[-1].position == pytest.approx(
        jump.positions[-1], abs=0.08
    )
    for landed in (landing, replace(landing, height=None)):
        top = take(placed(jump.rotations, 0.01, ALL_SEGMENTS, [landed]))[:, 2].max()
        assert top == pytest.approx(jump.positions[:, 2].max(), abs=0.03)


def test_a_jump_announced_in_a_deep_squat_is_not_believed():
    frames = through((1, SQUAT), (2, SQUAT))
    poses = placed(frames, jumps=[Takeoff(1.5, "head", 1.5), Landing(1.9, "head", 1.5, 0.2)])
    assert take(poses)[:, 2] == pytest.approx(path(placed(frames))[:, 2], abs=1e-6)


def test_squats_on_crooked_noisy_sensors_do_not_creep():
    random, frames = np.random.default_rng(0), squats(30)
    crooked = quaternion.from_rotation_vector(random.normal(0, 0.05, (len(Segment), 3)))
    noise = quaternion.from_rotation_vector(random.normal(0, 0.002, (len(frames), len(Segment), 3)))
    assert np.abs(placed(quaternion.multiply(frames, crooked, noise))[-1].position[:2]).max() < 0.03


def test_a_long_swaying_stand_does_not_creep():
    times, random = np.arange(3000) * STEP, np.random.default_rng(1)
    sway = 0.02 * np.sin(times[:, None, None] * random.uniform(0.5, 3, (len(Segment), 3)))
    assert np.abs(path(placed(quaternion.from_rotation_vector(sway)))[:, :2]).max() < 0.04


@SUITS
def test_a_seat_holds_someone_who_lifts_both_feet(worn):
    raised = posture(thigh=90, shank=85, foot=85)
    frames = through((2, SEATED), (1, SEATED), *[(1, raised), (1, SEATED)] * 2)
    sitting = path(placed(frames, worn=worn))[round(3 / STEP) :]
    assert np.abs(sitting - [0, -anatomy.THIGH_LENGTH, 0.49]).max() < 0.02


def test_sitting_down_and_standing_up_does_not_creep():
    leaning = posture(thigh=90, shank=-15, trunk=-40, pelvis=-25)
    cycle = [(1.2, leaning), (0.6, posture(thigh=90, shank=-15)), (1, posture(thigh=90, shank=-15))]
    frames = through(*[*cycle, (0.6, leaning), (1, STANDING)] * 8)
    assert placed(frames)[-1].position == pytest.approx([0, 0, anatomy.HIP_HEIGHT], abs=0.05)


@pytest.mark.parametrize(
    ("pitches", "touching"),
    [
        ({"shank": -90}, ["left_shank", "right_shank"]),
        ({"shank": -90, "pelvis": -80, "trunk": -80, "head": -70}, ["left_shank", "left_hand", "right_hand"]),
        (LYING, ["pelvis", "head", "left_foot"]),
        (dict.fromkeys(LYING, -90), ["pelvis", "head", "left_shank"]),
    ],
    ids=["kneeling", "all fours", "on the back", "face down"],
)
def test_the_body_rests_on_the_floor_and_not_on_its_toes_or_fingertips(pitches, touching):
    pose = placed(through((2, posture(**pitches)), (0.5, posture(**pitches))))[-1]
    assert clearances(pose).min() == pytest.approx(0, abs=1e-6)
    assert clearances(pose)[[anatomy.INDEX[joint] for joint in touching]].max() < 0.055


def test_heels_slide_and_the_back_stays():
    flat, bent = posture(**LYING), posture(**LYING | {"thigh": 135, "shank": 43})
    frames = through(*[(1.5, bent), (1.5, flat)] * 3, start=flat)
    assert np.abs(path(placed(frames))[:, :2]).max() < 0.03


def test_a_floor_exercise_ends_where_it_began():
    motion = roaming.floor_exercise()
    errors = path(placed(motion.rotations[::4], 0.04)) - motion.positions[::4]
    assert np.abs(errors[:, :2]).max() < 0.15
    assert np.abs(errors[:, 2]).max() < 0.06


def test_a_gap_or_a_clock_that_goes_back_throws_nobody_across_the_room():
    travel, walk = Travel(), roaming.walk(8)
    frames = [*range(250), 249, 249, *range(400, 410), *range(20)]
    places = [travel.place(Pose(0.01 * i, walk.rotations[i])).position for i in frames]
    assert np.linalg.norm(np.diff(places, axis=0)[:, :2], axis=1).max() < 0.08
