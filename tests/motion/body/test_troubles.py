"""A simulated wearer's troubles, from samples through the real firmware to the pose."""

from dataclasses import replace
from functools import cache

import numpy as np
import pytest

from kinesuit.errors import KinesuitError
from kinesuit.link.events import Orientations
from kinesuit.link.firmware.replay import run_feed
from kinesuit.link.segments import Segment
from kinesuit.motion import quaternion
from kinesuit.motion.anatomy import THIGHS
from kinesuit.motion.angles import joint_angles
from kinesuit.motion.body import BodyModel, calibrate_recording, guided_movement
from kinesuit.motion.floor import standing_height
from kinesuit.motion.pose import Motion
from kinesuit.motion.quaternion import Z
from kinesuit.sim.mishap import Mishap
from kinesuit.sim.troubles import troubled
from kinesuit.sim.wearer import Imus, VirtualSuit
from tests.motion.body.wearer import STANDING, STEP, frames_of, posture, squats, through

WORN = (Segment.TRUNK, Segment.LEFT_THIGH, Segment.LEFT_SHANK, Segment.RIGHT_THIGH, Segment.RIGHT_SHANK)
ANGLES = [f"{side}_{name}" for side in ("left", "right") for name in ("knee_flexion", "thigh_rotation")]
ROUTINE = frames_of(guided_movement(worn=WORN))


@pytest.fixture(autouse=True)
def compiler(need):
    need("g++")


def motion_of(*parts):
    frames = np.concatenate([ROUTINE, *parts])
    return Motion(STEP, frames, standing_height(frames)[:, None] * Z)


SQUATS = motion_of(squats(6))


def knees_in(rotations, degrees):
    """Each leg rolls about its thigh."""
    rotations = rotations.copy()
    for thigh, sign in zip(THIGHS, (-1, 1), strict=True):
        roll = quaternion.about(quaternion.rotate(rotations[thigh], Z), sign * np.radians(degrees))
        rotations[thigh : thigh + 3] = quaternion.multiply(roll, rotations[thigh : thigh + 3])
    return rotations


@cache
def reported(motion, troubles="", magnetometer=False):
    suit, events = VirtualSuit(WORN, Imus(rate=50, magnetometer=magnetometer), seed=4), []
    feed = troubled(suit.record(motion).feed(), suit, [Mishap.named(text) for text in troubles.split()])
    run_feed(feed, "hub", {"raw": True}, events.extend)
    return events


def follow(events, live):
    """The poses, and every serious trouble on the way."""
    body, poses, found = BodyModel(calibration=None if live else calibrate_recording(events)), [], set()
    for event in events:
        poses += body.follow([event])
        if isinstance(event, Orientations):
            found |= {trouble for trouble in body.troubles if not trouble.about.minor}
    return poses, found


def leg_error(poses, motion, seconds=3):
    last = [pose for pose in poses if pose.time > motion.duration - seconds]
    truth = joint_angles(motion.sample(np.array([pose.time for pose in last]))[0])
    ours = joint_angles(np.array([pose.rotations for pose in last]))
    return max(np.degrees(np.abs(ours[name] - truth[name])).max() for name in ANGLES)


@pytest.mark.parametrize(
    ("trouble", "kind"),
    [
        ("frozen:left_shank:12", "frozen"),
        ("zeros:trunk:12", "frozen"),
        ("dead-gyro:right_thigh:12", "gyro_dead"),
        ("dead-accelerometer:left_thigh:12", "accel_dead"),
        ("wrong-units:right_shank:12", "wrong_gravity"),
        ("no-gravity:right_shank:12", "wrong_gravity"),
    ],
)
def test_a_broken_sensor_is_named_and_not_believed(trouble, kind):
    sensor = trouble.split(":")[1]
    poses, found = follow(reported(SQUATS, trouble), live=kind != "frozen")
    assert (sensor, kind) in found
    assert {each.sensor for each in found} == {sensor}
    assert {pose.tracked for pose in poses if pose.time > 14.5} == {frozenset(WORN) - {sensor}}


@pytest.mark.parametrize("live", [True, False])
@pytest.mark.parametrize(
    ("trouble", "kind"),
    [
        ("frozen:left_shank:12:14", "frozen"),
        ("dropout:right_thigh:13.5", "turn_missed"),
        ("knock:right_thigh:12", "gyro_clipped"),
        ("knock:trunk:12", "gyro_clipped"),
        ("slip:left_thigh:12", "slipped"),
        ("slip:right_shank:12", "slipped"),
    ],
)
def test_a_sensor_is_unknown_until_it_recovers_by_itself(trouble, kind, live):
    sensor = trouble.split(":")[1]
    poses, found = follow(reported(SQUATS, trouble), live)
    assert (sensor, kind) in found
    assert any(pose.tracked == set(WORN) - {sensor} for pose in poses)
    assert poses[-1].tracked == set(WORN)
    # A slip so early in a recording also misleads its calibration a little.
    assert leg_error(poses, SQUATS) < (8 if kind == "slipped" and not live else 5)


@pytest.mark.parametrize("kind", ["uncalibrated", "magnet", "dead-magnetometer"])
def test_a_bad_field_never_makes_a_wrong_body(kind):
    poses, found = follow(reported(SQUATS, f"{kind}:left_thigh {kind}:right_shank", True), live=True)
    assert not found
    assert leg_error(poses, SQUATS, 10) < 4


def test_a_sensor_that_is_frozen_from_the_start_is_left_out_and_the_rest_calibrate():
    for live in (True, False):
        poses, found = follow(reported(SQUATS, "frozen:trunk:0"), live)
        assert ("trunk", "frozen") in found
        assert poses[-1].tracked == set(WORN[1:])


@pytest.mark.parametrize("magnetometer", [False, True])
def test_knees_that_sink_through_a_long_hold_are_not_corrected_and_raise_no_alarm(magnetometer):
    chair = posture(thigh=35, shank=-15, trunk=-25)
    motion = motion_of(through((2, chair), (60, knees_in(chair, 14)), (5, knees_in(chair, 14))))
    poses, found = follow(reported(motion, "", magnetometer), live=True)
    assert not found
    assert leg_error(poses, motion) < 4


def test_a_fault_in_every_repetition_is_not_taken_for_the_way_that_sensors_face():
    bottom = knees_in(posture(thigh=60, shank=-35, trunk=-35), 18)
    frames = through((4, STANDING), *[(1.5, bottom), (1.5, STANDING), (0.4, STANDING)] * 7)
    motion = replace(SQUATS, rotations=frames, positions=standing_height(frames)[:, None] * Z)
    assert leg_error(follow(reported(motion), live=False)[0], motion, 20) < 4


@pytest.mark.parametrize("text", ["melted", "frozen:tail", "frozen:head:9:3", "frozen:head:soon", ""])
def test_a_trouble_that_is_not_one_is_refused(text):
    with pytest.raises(KinesuitError):
        Mishap.named(text)
