import numpy as np
import pytest

from kinesuit.errors import KinesuitError
from kinesuit.link.events import Orientations
from kinesuit.link.segments import Segment
from kinesuit.motion import anatomy
from kinesuit.motion.body import BodyModel, calibrate_recording, guided_movement
from kinesuit.motion.body.calibration import still_pose
from kinesuit.motion.quaternion import Y
from tests.motion.body.wearer import (
    STANDING,
    errors,
    frames_of,
    posture,
    squats,
    through,
    turned,
    walk,
    wear,
)

STILL = through((3, STANDING))
WALK = np.concatenate([STILL, walk(6)])


def take(events, pose="standing", window=None):
    return BodyModel(pose, calibrate_recording(events, pose, window)).follow(events)


@pytest.mark.parametrize("raw", [False, True])
@pytest.mark.parametrize("compass", [False, True])
@pytest.mark.parametrize("movement", [walk(6), squats(2)], ids=["walk", "squats"])
def test_a_take_is_right_from_its_first_frame(movement, compass, raw):
    frames = np.concatenate([STILL, movement])
    assert errors(take(wear(frames, compass=compass, raw=raw)), frames).max() < 1.5


@pytest.mark.parametrize("raw", [False, True])
def test_a_t_pose_calibrates(raw):
    held = still_pose("t-pose").rotations
    frames = np.concatenate([through((3, held), (1, STANDING), start=held), walk(6)])
    assert errors(take(wear(frames, raw=raw), "t-pose", (1, 3)), frames).max() < 5


def test_accelerations_tell_sideways_arms_from_forward_ones():
    left, right = (
        [s for s in Segment if s.startswith(side) and s.endswith("arm")] for side in ("left", "right")
    )
    spread = turned(turned(STANDING, 100, *left, axis=Y), -100, *right, axis=Y)
    frames = np.concatenate([STILL, squats(2), through(*[(0.5, spread), (0.5, STANDING)] * 8)])
    assert errors(take(wear(frames, raw=True)), frames).max() < 5


@pytest.mark.parametrize("segment", [Segment.HEAD, Segment.TRUNK, Segment.LEFT_FOREARM, Segment.RIGHT_SHANK])
def test_one_sensor_is_enough(segment):
    frames = np.concatenate([STILL, squats(1)])
    assert errors(take(wear(frames, [segment])), frames, [segment]).max() < 1.5


def test_a_limb_that_first_moves_late_is_still_found():
    waving = through(*[(0.5, posture(forearm=60)), (0.5, STANDING)] * 40)
    frames = np.concatenate([STILL, waving, squats(1)])
    worn = [Segment.LEFT_FOREARM, Segment.LEFT_THIGH]
    assert errors(take(wear(frames, worn)), frames, worn).max() < 1.5


def test_a_wearer_who_never_moves_stands():
    assert errors(take(wear(STILL, raw=True)), STILL).max() < 0.1


def test_the_first_still_seconds_need_not_be_the_first_seconds():
    frames = np.concatenate([squats(1), WALK])
    events = wear(frames)
    assert 3 < calibrate_recording(events).time < 6
    assert errors(take(events), frames).max() < 1.5


@pytest.mark.parametrize("window", [None, (0, 3)])
def test_a_fidgety_stand_is_preferred_to_a_still_seat(window):
    fidget = through(*[(0.4, posture(left_forearm=9)), (0.4, STANDING)] * 4)
    seated = posture(thigh=90, forearm=70)
    frames = np.concatenate([fidget, through((1, seated), (5, seated))])
    assert calibrate_recording(wear(frames), window=window).time < 3


def test_a_recording_too_short_to_calibrate_on_says_so():
    with pytest.raises(KinesuitError, match="too short"):
        calibrate_recording(wear(STILL[:5]))


def test_a_window_may_catch_the_start_of_the_movement():
    assert errors(take(wear(WALK), window=(1, 3.8)), WALK).max() < 2


def test_moving_in_the_window_names_the_sensor():
    wave = through(*[(0.5, posture(left_forearm=40)), (0.5, STANDING)] * 3)
    with pytest.raises(
        KinesuitError, match=r"the left forearm sensor moved during calibration, from 0 to 3 s"
    ):
        calibrate_recording(wear(np.concatenate([wave, WALK])), window=(0, 3))
    with pytest.raises(KinesuitError, match=r"never holds still.*left forearm sensor"):
        calibrate_recording(wear(wave))


@pytest.mark.parametrize("window", [(20, 25), (2, 2), (3, 1), (float("nan"), 2)])
def test_a_window_with_no_samples_is_refused(window):
    with pytest.raises(KinesuitError, match=r"runs from 0\.0 to 9\.0 s"):
        calibrate_recording(wear(WALK), window=window)


@pytest.mark.parametrize("events", [[], [Orientations(0.0, {"sensor_3": (1, 0, 0, 0)})]])
def test_a_recording_with_no_body_is_refused(events):
    with pytest.raises(KinesuitError, match="named after a part of the body"):
        calibrate_recording(events)


@pytest.mark.parametrize(
    "pair",
    [(Segment.LEFT_SHANK, Segment.RIGHT_SHANK), (Segment.LEFT_THIGH, Segment.LEFT_SHANK)],
    ids="-".join,
)
def test_a_swap_is_named(pair):
    with pytest.raises(KinesuitError, match=f"{pair[0].label} and {pair[1].label} sensors.* swapped"):
        calibrate_recording(wear(frames_of(guided_movement()), raw=True, swap=pair))


def test_a_sensor_that_misses_the_still_pose_is_not_tracked():
    events = wear(WALK)
    for event in events:
        if isinstance(event, Orientations) and event.time < 4:
            del event.quaternions["head"]
    poses = take(events)
    assert Segment.HEAD not in poses[-1].tracked
    assert errors(poses, WALK, [s for s in anatomy.SEGMENTS if s in poses[-1].tracked]).max() < 1.5
