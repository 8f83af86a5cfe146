from dataclasses import replace

import numpy as np
import pytest

from kinesuit.coach.hold import HOLD_SECONDS, Hold, PostureRound, direction_errors
from kinesuit.link.segments import STANDARD_SEGMENTS, Segment
from kinesuit.motion import anatomy, quaternion
from kinesuit.motion.making.postures import POSTURES
from kinesuit.motion.pose import Pose

ARMS_OUT = POSTURES[0].pose


def held(pose, start, stop, rate=50, **changes):
    return [replace(pose, time=n / rate, **changes) for n in range(round(start * rate), round(stop * rate))]


def attempt(poses):
    hold = Hold(ARMS_OUT)
    for pose in poses:
        hold.advance(pose)
    return hold


@pytest.mark.parametrize("posture", POSTURES, ids=lambda posture: posture.name)
def test_a_posture_matches_itself_in_any_facing_and_no_other(posture):
    for heading in (0.0, 1.0, np.pi, -2.0):
        rotations = quaternion.multiply(quaternion.about(quaternion.Z, heading), posture.pose.rotations)
        for other in POSTURES:
            worst = max(direction_errors(Pose(rotations=rotations), other.pose).values())
            assert worst < 1e-6 if other is posture else worst > np.radians(30)
    assert posture.pose.joint_positions()[:, 2].min() == pytest.approx(anatomy.ANKLE_HEIGHT)


def test_the_worst_limb_is_named_first_and_untracked_limbs_are_not_judged():
    rotations = ARMS_OUT.rotations.copy()
    rotations[anatomy.INDEX[Segment.LEFT_FOREARM]] = quaternion.IDENTITY
    rotations[anatomy.INDEX[Segment.HEAD]] = quaternion.about(quaternion.X, 0.6)
    wrong = Pose(rotations=rotations)
    assert attempt(held(wrong, 0, 2)).off == [Segment.LEFT_FOREARM, Segment.HEAD]
    assert attempt(held(wrong, 0, 2, tracked=wrong.tracked - {Segment.LEFT_FOREARM, Segment.HEAD})).done
    assert attempt(held(wrong, 0, 2, tracked=frozenset())).held == 0


@pytest.mark.parametrize("rate", [25, 200])
def test_a_hold_takes_as_long_at_any_sensor_rate(rate):
    assert not attempt(held(ARMS_OUT, 0, HOLD_SECONDS - 0.05, rate)).done
    assert attempt(held(ARMS_OUT, 0, HOLD_SECONDS + 0.1, rate)).done


def test_a_wobble_pauses_a_hold_and_a_lapse_restarts_it():
    start = held(ARMS_OUT, 0, 1)
    assert attempt(start + held(Pose(), 1, 1.2)).held == pytest.approx(0.98)
    assert attempt(start + held(Pose(), 1, 1.5)).held == 0


def test_gaps_and_a_restarted_clock_add_no_time():
    poses = held(ARMS_OUT, 5, 5.5) + held(ARMS_OUT, 20, 20.5) + held(ARMS_OUT, 0, 0.1)
    assert attempt(poses).held == pytest.approx(0.48 + 0.48 + 0.08)


def test_skipped_draws_and_uneven_frames_change_nothing():
    poses = [pose for n, posture in enumerate(POSTURES) for pose in held(posture.pose, 3 * n, 3 * n + 3)]
    poses += held(ARMS_OUT, 15, 16)
    results = []
    for frames in (1, 7, 300, len(poses)):
        cuts = [0, *sorted(np.random.default_rng(frames).integers(len(poses), size=frames)), len(poses)]
        rules = PostureRound()
        names = [done.name for n in range(frames + 1) for done in rules.advance(poses[cuts[n] : cuts[n + 1]])]
        results.append((names, rules.hold.held))
    assert results[0] == ([posture.name for posture in POSTURES], pytest.approx(1))
    assert all(result == results[0] for result in results)


@pytest.mark.parametrize("segment", STANDARD_SEGMENTS)
def test_standing_still_earns_nothing_with_any_one_sensor(segment):
    rules, tracked = PostureRound(), frozenset({segment})
    assert rules.advance(held(Pose(), 0, 2, tracked=tracked)) == []
    asked = rules.posture
    assert rules.advance(held(asked.pose, 2, 4, tracked=tracked)) == [asked]
