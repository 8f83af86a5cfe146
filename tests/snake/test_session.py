import math
import random

import numpy as np
import pytest
from pytest import approx

from kinesuit.link.events import Health, Landing, Orientations, Takeoff
from kinesuit.snake.game import Game, GameCue
from kinesuit.snake.options import Steering
from kinesuit.snake.session import GamePhase, PlaySession
from kinesuit.snake.steering import FULL_RATE
from tests.snake.head import Head


def playing(steering=Steering.GAZE, **sensor):
    head, session = Head(**sensor), PlaySession(steering, Game(0))
    session.update(head.hold(0.1))
    session.start(countdown=0)
    return head, session


def test_the_countdown_waits_for_the_sensor_and_ends_by_recentring():
    head, session = Head(), PlaySession(Steering.GAZE, Game(0))
    session.start()
    assert session.phase is GamePhase.READY
    session.update(head.hold(0.1))
    session.start()
    assert session.update(head.hold(2.99, 70)) == [GameCue.COUNTED] * 3
    assert session.game.time == 0
    assert session.update(head.hold(0.51, 70)) == [GameCue.STARTED]
    assert (session.game.time, session.game.heading) == approx((0.5, 0))


def test_by_gaze_it_goes_where_the_player_looks_and_recentring_does_not_turn_it():
    head, session = playing()
    session.update(head.hold(0.5, -60))
    assert math.degrees(session.game.heading) == approx(-60)
    session.recentre()
    session.update(head.hold(0.3, -60) + head.hold(0.3, -50))
    assert math.degrees(session.game.heading) == approx(-50)


def test_at_a_desk_a_turned_head_sets_the_rate_until_it_is_recentred():
    head, session = playing(Steering.DESK)
    session.update(head.hold(0.5, 30) + head.hold(0.5, 2))
    assert session.game.heading == approx(FULL_RATE / 2)
    session.update(head.hold(0.01, 30))
    session.recentre()
    session.update(head.hold(0.5, 30))
    assert session.game.heading == approx(FULL_RATE * 0.51)


@pytest.mark.parametrize("steering", Steering)
def test_skipped_draws_and_uneven_frames_change_nothing(steering):
    def outcome(frame_sizes):
        head, session = playing(steering)
        session.game.apple = np.array([0.5, -6, 0])
        events = head.move(5, lambda t: (9 * np.sin(2 * t),))
        events.insert(200, Takeoff(2, "head", 2))
        cues = []
        while events:
            size = frame_sizes()
            cues += session.update(events[:size], size / 100)
            del events[:size]
        return cues, session.game.score, session.game.trail.entries.tolist()

    chance = random.Random(0)
    smooth = outcome(lambda: 1)
    assert {GameCue.ATE, GameCue.JUMPED} <= set(smooth[0])
    assert outcome(lambda: chance.randint(0, 90)) == smooth


@pytest.mark.parametrize("rate", [25, 60, 1000])
def test_the_step_is_fixed_at_any_sensor_rate(rate):
    head, session = playing(rate=rate)
    session.update(head.hold(1))
    assert session.game.steps == 100


def test_a_stalled_host_takes_up_where_it_stood():
    head, session = playing()
    session.update([*head.hold(2), Takeoff(2, "head", 2)], elapsed=2)
    session.update(head.hold(0.1), elapsed=0.1)
    assert (session.phase, session.game.steps, session.game.airborne) == (GamePhase.PLAYING, 10, False)


@pytest.mark.parametrize("how", ["absent", "link", "silence", "gap"])
def test_a_dropped_sensor_pauses_until_the_player_goes_on(how):
    head, session = playing()
    session.update(head.hold(0.2))
    if how == "absent":
        session.update([Health(0.3, "head", present=False)])
    elif how == "link":
        session.update([], 0.02, "Lost the port")
    elif how == "silence":
        for _ in range(12):
            session.update([Orientations(0.3, {"trunk": (1, 0, 0, 0)})], 0.1)
    else:
        head.time += 3
        session.update(head.hold(0.01))
    assert session.phase is GamePhase.PAUSED
    assert session.interruption == ("Lost the port" if how == "link" else "The head sensor is not responding")
    session.update(head.hold(1, 120))
    assert (session.phase, session.trouble, session.game.steps) == (GamePhase.PAUSED, "", 20)
    session.start()
    session.update(head.hold(3.1, 120))
    assert (session.game.steps, session.game.heading) == approx((30, 0))


def test_a_short_radio_gap_and_other_sensors_faults_do_not_pause():
    head, session = playing()
    head.time += 0.1
    session.update([Health(0, "left_thigh", present=False), *head.hold(0.1)])
    assert (session.phase, session.game.steps) == (GamePhase.PLAYING, 20)


def test_the_head_steers_if_there_is_one():
    session, upright = PlaySession(Steering.GAZE, Game(0)), (1, 0, 0, 0)
    for offered, chosen in (
        (["left_shank"], "left_shank"),
        (["pelvis", "head"], "head"),
        (["trunk"], "head"),
    ):
        session.update([Orientations(0, dict.fromkeys(offered, upright))])
        assert session.sensor == chosen


def test_jumps_count_only_in_play_and_heights_are_the_firmwares():
    head, session = playing()
    cues = session.update([Takeoff(0, "head", 0), *head.hold(0.4), Landing(0.4, "head", 0, 0.21)])
    assert (cues[-2:], session.height) == ([GameCue.JUMPED, GameCue.MEASURED], 0.21)
    session.update(head.hold(1))
    session.pause()
    session.update([Takeoff(2, "head", 2), Landing(2.6, "head", 2, 0.5)])
    session.start(countdown=0)
    assert GameCue.JUMPED not in session.update(head.hold(0.1))
    assert session.best_height == 0.21
