from datetime import date

import numpy as np
import pytest
from pytest import approx

from harness.patient import recover
from kinesuit.app.snake import Scorebook, Sitting
from kinesuit.clinic.store import Store
from kinesuit.snake import autopilot
from kinesuit.snake.game import POINTS_A_MARK, STEP, Game, GameCue
from kinesuit.snake.options import GameMode, Options
from kinesuit.snake.workout import WORK_SECONDS, Workout
from kinesuit.sources.choice import SourceChoice
from kinesuit.sources.sensors import Sensors


def facing(apple_at, jumps=()):
    """A workout whose apple is straight ahead. There is room for a hurdle from 8 m."""
    game = Game(0, mode=GameMode.WORKOUT)
    for height in jumps:
        game.workout.landed(height)
    game.apple = game.trail.head + np.array([0, apple_at, 0])
    game.workout.guard(game.apple, game.trail.head, game.speed, 0)
    return game


def run(game, seconds):
    return [cue for _ in range(round(seconds / STEP)) for cue in game.step(0)]


def test_a_hurdle_stops_a_snake_that_does_not_jump():
    game = facing(16)
    assert (run(game, 6), game.obstacle, game.apples) == ([GameCue.WARNED, GameCue.LOST], "hurdle", 0)


@pytest.mark.parametrize("jump_at", [1.3, 1.7, 2.5])
def test_a_jump_clears_it_on_the_run_or_from_a_stop(jump_at):
    game = facing(16, [0.3])
    run(game, jump_at)
    game.jump()
    assert GameCue.CLEARED_HURDLE in run(game, 3)
    assert (game.apples, game.lost) == (1, False)


@pytest.mark.parametrize("jumps", [(), (0.02,), (0.9,)])
@pytest.mark.parametrize("jumping", [True, False])
def test_an_apple_in_the_air_takes_a_jump_however_high_the_player_goes(jumps, jumping):
    game = facing(6, jumps)
    run(game, 1)
    if jumping:
        game.jump()
    run(game, 1)
    assert game.apples == jumping


def test_heights_follow_the_players_own_jumps_and_fall_as_they_tire():
    fresh, tired = [0.25] * 4 + [0.6], [0.25] * 5 + [0.1] * 3
    assert [facing(6, jumps).workout.mark for jumps in ([], fresh, tired)] == [
        None,
        approx(0.225),
        approx(0.09),
    ]
    assert facing(6, fresh).apple[2] > facing(6, tired).apple[2]
    assert facing(16, fresh).workout.hurdle.height > facing(16, tired).workout.hurdle.height


@pytest.mark.parametrize("lands_after", [0.2, 0.8])
@pytest.mark.parametrize(("height", "points"), [(0.19, POINTS_A_MARK), (0.17, 0)])
def test_reaching_the_mark_pays_once_whether_the_player_or_the_snake_is_first(lands_after, height, points):
    game = facing(16, [0.2])
    run(game, 1.5)
    game.jump()
    run(game, lands_after)
    game.workout.landed(height)
    run(game, 1 - lands_after)
    assert (game.workout.hurdle, game.score) == (None, points)


def test_a_rest_asks_for_no_jump():
    workout, apple = Workout(), np.array([0, 16.0, 0])
    workout.guard(apple, np.zeros(3), 4, WORK_SECONDS + 1)
    assert (workout.resting, workout.hurdle, apple[2]) == (True, None, 0)


@pytest.mark.parametrize("seed", range(3))
def test_a_minute_has_hurdles_high_apples_and_a_rest(seed):
    game = Game(seed, mode=GameMode.WORKOUT)
    cues = autopilot.play_until(game, 60)
    assert not game.lost
    assert 2 <= cues.count(GameCue.CLEARED_HURDLE) < cues.count(GameCue.JUMPED) <= 20
    assert (cues.count(GameCue.RESTED), cues.count(GameCue.RESUMED)) == (1, 1)


def test_a_jump_does_nothing_in_the_game_without_them():
    game = Game(1, mode=GameMode.NO_JUMP)
    game.jump()
    assert GameCue.JUMPED not in autopilot.play_until(game, 20)
    assert game.apples >= 3


def test_nobody_is_given_a_workout_who_has_a_programme_or_whose_jumps_cannot_be_seen():
    def mode(player=None, game=None, sensor="head", **others):
        sitting = Sitting(Sensors(), Options(game=game), Scorebook(store, player, False), **others)
        sitting.session.sensor = sensor
        return sitting.new_game().mode

    store = Store()
    patient = store.players.add("Ana")
    recover(store, patient, date(2026, 1, 5), days=0)
    trackers = SourceChoice("slimevr").find()
    assert (mode(), mode(patient), mode(patient, GameMode.WORKOUT)) == (
        GameMode.WORKOUT,
        GameMode.NO_JUMP,
        GameMode.WORKOUT,
    )
    assert mode(game=GameMode.WORKOUT, sees_jumps=trackers.sees_jumps) is GameMode.NO_JUMP
    assert mode(game=GameMode.WORKOUT, sensor="left_hand") is GameMode.NO_JUMP
