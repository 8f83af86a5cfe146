import math

import numpy as np
import pytest
from pytest import approx

from kinesuit.motion import quaternion
from kinesuit.snake.game import Game
from kinesuit.snake.gaze import Gaze
from kinesuit.snake.options import Steering
from kinesuit.snake.session import PlaySession
from kinesuit.snake.steering import FULL_RATE, turn_for, turn_rate
from tests.snake.head import Head, posture

straps = pytest.mark.parametrize("seed", range(4))


def nods(events):
    session = PlaySession(Steering.GAZE, Game(0))
    return sum(session.update([event]) != [] and session.nodded for event in events)


@straps
def test_the_turn_needs_only_a_look_ahead_and_counts_whole_turns(seed):
    head, gaze = Head(seed), Gaze()
    for degrees in [*range(0, 800, 20), *range(800, -400, -20)]:
        gaze.follow(head.at(degrees))
        assert math.degrees(gaze.turn) == approx(degrees, abs=1e-6)


@straps
@pytest.mark.parametrize("sign", [1, -1])
def test_looking_straight_up_or_down_and_beyond_does_not_spin(seed, sign):
    head, gaze, chance = Head(seed), Gaze(), np.random.default_rng(seed)
    gaze.follow(head.at())
    for pitch in [*range(0, 181, 3), *range(180, -1, -3)]:
        gaze.follow(head.at(40, sign * pitch, chance.normal(0, 0.5)))
        assert math.degrees(gaze.turn) == approx(40, abs=2 if pitch <= 100 else 8)


@straps
def test_two_nods_recentre_and_teach_pitch_and_roll(seed):
    head, session = Head(seed), PlaySession(Steering.GAZE, Game(0))
    session.update(head.hold(0.1, 0, 70, 50) + head.hold(3, 30) + head.hold(0.05, 30, 5))
    assert session.gaze.tilt() == approx(quaternion.IDENTITY)
    session.update(head.nod(turn=30))
    assert session.nodded
    session.update(head.hold(0.1, 30))
    assert math.degrees(session.gaze.turn) == approx(0, abs=0.5)
    for pitch, roll in ((35, 0), (-89, 0), (0, 20)):
        session.update(head.hold(0.01, 80, pitch, roll))
        error = quaternion.angle(quaternion.relative(session.gaze.tilt(), posture(0, pitch, roll)))
        assert math.degrees(error) < 4


@pytest.mark.parametrize(("depth", "seconds", "rate"), [(14, 0.3, 100), (35, 0.7, 200), (20, 0.45, 25)])
def test_small_large_quick_and_slow_nods_count(depth, seconds, rate):
    head = Head(rate=rate)
    assert nods(head.hold(0.5) + head.nod(depth=depth, seconds=seconds) + head.hold(0.5)) == 1


def test_other_movements_are_not_the_gesture():
    head = Head()
    shaking = head.move(2, lambda t: (40 * np.sin(12 * t),))
    down_then_up = head.move(1, lambda t: (0, -25 * np.sin(2 * np.pi * t)))
    one_by_one = head.hold(2) + head.nod(1) + head.hold(1.5) + head.nod(1) + head.hold(2)
    assert nods(shaking + down_then_up + one_by_one + head.nod(4, depth=6) + head.hold(2, 0, -40)) == 0


def test_a_head_that_keeps_bobbing_makes_the_gesture_only_as_it_starts():
    head = Head()
    assert nods(head.hold(1) + head.nod(20, seconds=0.35)) == 1


def test_the_desk_rate_has_a_dead_zone_a_limit_and_an_inverse():
    assert [turn_rate(math.radians(degrees)) for degrees in (-90, -2, 2, 25)] == [-FULL_RATE, 0, 0, FULL_RATE]
    rates = np.linspace(-FULL_RATE, FULL_RATE, 9)
    assert [turn_rate(turn_for(rate)) for rate in rates] == approx(rates)
