from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from kinesuit.link.events import Health, Orientations
from kinesuit.link.segments import STANDARD_SEGMENTS, Segment
from kinesuit.motion import anatomy, quaternion
from kinesuit.motion.angles import joint_angles
from kinesuit.motion.body import BodyModel, guided_movement
from kinesuit.motion.floor import standing_height
from kinesuit.motion.quaternion import Z
from tests.motion.body.wearer import (
    SQUAT,
    STANDING,
    STEP,
    errors,
    frames_of,
    posture,
    squats,
    through,
    turned,
    walk,
    wear,
)

ROUTINE = frames_of(guided_movement())
START = len(ROUTINE) * STEP
LEFT_LEG = (Segment.LEFT_THIGH, Segment.LEFT_SHANK, Segment.LEFT_FOOT)
RIGHT_LEG = (Segment.RIGHT_THIGH, Segment.RIGHT_SHANK, Segment.RIGHT_FOOT)
LEG_ANGLES = [f"{side}_{name}" for side in ("left", "right") for name in ("knee_flexion", "thigh_rotation")]


def perform(frames, worn=STANDARD_SEGMENTS, edit=lambda event: event, body=None, **options):
    events = wear(np.concatenate([ROUTINE, frames]), worn, **options)
    return (body or BodyModel()).follow(map(edit, events))[len(ROUTINE) :]


def degrees(poses, name):
    return np.degrees(joint_angles(np.array([pose.rotations for pose in poses]))[name])


def worst_leg_error(poses, frames):
    ours, truth = joint_angles(np.array([pose.rotations for pose in poses])), joint_angles(frames)
    return max(np.degrees(np.abs(ours[name] - truth[name])).max() for name in LEG_ANGLES)


def changing(sensor, start, end, change):
    """Between these seconds after the routine, the sensor's orientation is changed, or left out if None."""

    def edit(event):
        if not isinstance(event, Orientations) or not start <= event.time - START < end:
            return event
        quaternions = {**event.quaternions, sensor: change(event.quaternions[sensor])}
        return replace(event, quaternions={name: q for name, q in quaternions.items() if q is not None})

    return edit


def spun(by):
    return lambda q: tuple(quaternion.multiply(quaternion.about(Z, np.radians(by)), q))


def test_ten_minutes_of_squats_with_drifting_headings_do_not_move_the_legs():
    frames = squats(200)
    assert (
        worst_leg_error(perform(frames, [Segment.TRUNK, *LEFT_LEG[:2], *RIGHT_LEG[:2]], drift=0.1), frames)
        < 3
    )


@pytest.mark.parametrize("wait", [1, 12, 15])
def test_a_thigh_turned_on_purpose_stays_turned(wait):
    held = turned(STANDING, -30, *LEFT_LEG)
    poses = perform(through((wait, STANDING), (1, held), (30, held)))
    assert degrees(poses, "left_thigh_rotation")[-1] == pytest.approx(30, abs=3)
    assert degrees(poses, "right_thigh_rotation")[-1] == pytest.approx(0, abs=3)


def test_a_new_stance_is_not_taken_for_drift():
    wide = turned(turned(squats(20).swapaxes(0, 1), 8, *LEFT_LEG), -8, *RIGHT_LEG).swapaxes(0, 1)
    frames = np.concatenate([through((10, STANDING), (1, wide[0])), wide])
    assert worst_leg_error(perform(frames), frames) < 1.5


def test_a_twist_of_the_spine_is_not_a_turn_of_the_thighs():
    upper = set(Segment) - {Segment.PELVIS, *LEFT_LEG, *RIGHT_LEG}
    poses = perform(through((1, turned(STANDING, 50, *upper))))
    assert degrees(poses, "trunk_rotation")[-1] == pytest.approx(50, abs=1)
    assert degrees(poses, "left_thigh_rotation")[-1] == pytest.approx(0, abs=1)


def test_recentring_faces_north_and_undoes_drift():
    frames = through((1, posture(heading=100)), (1, posture(heading=100)), (0.2, posture(heading=100)))
    events = wear(np.concatenate([ROUTINE, frames]))
    events = list(map(changing("left_thigh", 1, 9, spun(70)), events))
    body = BodyModel()
    assert errors(body.follow(events[:-5])[-1:], frames[-1:]).max() > 5
    body.recentre()
    poses = body.follow(events[-5:])
    assert errors(poses, STANDING).max() < 0.5
    assert np.abs(poses[-1].position[:2]).max() < 0.01


def test_recentring_a_head_that_looks_straight_down_keeps_its_pitch():
    frames = through((1, posture(heading=60, head=-90)), (0.2, posture(heading=60, head=-90)))
    events = wear(np.concatenate([ROUTINE, frames]), [Segment.HEAD])
    body = BodyModel()
    body.follow(events[:-1])
    body.recentre()
    assert errors(body.follow(events[-1:]), posture(head=-90), [Segment.HEAD]).max() < 0.5


def test_a_lost_sensor_drops_out_without_a_jolt_and_rejoins_with_a_new_heading():
    frames = np.concatenate([through((1, SQUAT), (3, SQUAT), (1, STANDING)), squats(3)])
    lose, restart = changing("left_shank", 1.5, 6, lambda q: None), changing("left_shank", 6, 99, spun(140))
    poses = perform(frames, edit=lambda event: restart(lose(event)))
    assert poses[round(3 / STEP)].tracked == set(STANDARD_SEGMENTS) - {Segment.LEFT_SHANK}
    assert np.abs(np.diff(degrees(poses[round(1.2 / STEP) : round(4 / STEP)], "left_knee_flexion"))).max() < 3
    assert poses[-1].tracked == set(STANDARD_SEGMENTS)
    assert Segment.LEFT_SHANK not in poses[round(8 / STEP)].tracked
    assert worst_leg_error(poses[round(10 / STEP) :], frames[round(10 / STEP) :]) < 2


def test_a_sensor_reported_absent_drops_out_at_once():
    body = BodyModel()
    perform(through((1, STANDING)), body=body)
    body.note(Health(13.0, "head", present=False))
    assert body.feed(Orientations(13.0, {})).tracked == set(STANDARD_SEGMENTS) - {Segment.HEAD}


def test_sensors_may_arrive_one_at_a_time():
    frames = through((1, SQUAT), (0.2, SQUAT))
    events = [
        Orientations(event.time + order * 1e-3, {name: q})
        for event in wear(np.concatenate([ROUTINE, frames]))
        if isinstance(event, Orientations)
        for order, (name, q) in enumerate(event.quaternions.items())
    ]
    pose = BodyModel().follow(events)[-1]
    assert errors([pose], SQUAT).max() < 1
    assert pose.position[1] == pytest.approx(-0.205, abs=0.03)


@settings(max_examples=10)
@given(st.sets(st.sampled_from(Segment), min_size=1))
def test_any_subset_gives_a_person_on_the_floor(worn):
    frames = np.concatenate([squats(1), walk(2)])
    poses = perform(frames, sorted(worn))
    rotations = np.array([pose.rotations for pose in poses])
    assert np.allclose(np.linalg.norm(rotations, axis=-1), 1)
    assert errors(poses, frames, sorted(worn)).max() < 2
    aloft = [pose.position[2] for pose in poses] - standing_height(rotations)
    assert -1e-9 < aloft.min() <= np.median(aloft) < 1e-9
    assert min(degrees(poses, f"{side}_knee_flexion").min() for side in ("left", "right")) > -1


def test_a_squat_lowers_the_hips_behind_planted_feet():
    poses = perform(squats(2))
    ankles = np.array([pose.joint_positions()[anatomy.INDEX[Segment.LEFT_FOOT]] for pose in poses])
    lowest = min(poses, key=lambda pose: pose.position[2])
    assert lowest.position[2] == pytest.approx(0.545, abs=0.01)
    assert lowest.position[1] == pytest.approx(-0.205, abs=0.01)
    assert np.ptp(ankles, axis=0).max() < 0.005


def test_sitting_with_sensors_on_the_thighs_alone_hangs_the_shanks():
    seated = posture(thigh=90)
    pose = perform(through((1, seated)), [Segment.LEFT_THIGH, Segment.RIGHT_THIGH])[-1]
    assert errors([pose], seated, Segment).max() < 1
    assert pose.position[2] == pytest.approx(anatomy.SHANK_LENGTH + anatomy.ANKLE_HEIGHT, abs=0.005)


def test_a_lunge_carries_the_pelvis_forwards_and_back():
    stride, lunge = (
        posture(left_thigh=60, left_shank=-10),
        posture(left_thigh=75, right_thigh=-20, right_shank=-60),
    )
    poses = perform(through((0.6, stride), (0.8, lunge), (0.8, stride), (0.6, STANDING)))
    north = [pose.position[1] for pose in poses]
    assert 0.3 < max(north) < 0.65
    assert abs(north[-1]) < 0.12


def test_a_walk_goes_on_forwards():
    north = [pose.position[1] for pose in perform(walk(12))]
    assert north[round(3 / STEP)] > 0.7
    assert north[-1] > 10
