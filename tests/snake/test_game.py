import math
import random

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx

from harness.workloads import coiled
from kinesuit.snake import arena, autopilot
from kinesuit.snake.game import FIRST_LINKS, JUMP_HEIGHT, LINKS_AN_APPLE, POINTS_A_LEAP, STEP, Game, GameCue
from kinesuit.snake.trail import ENTRIES_A_LINK, LINK_LENGTH

ROW = 0.0  # where the first coil of `coiled` crosses the head's way north


def run(game, seconds, heading=0.0):
    return [cue for _ in range(round(seconds / STEP)) for cue in game.step(heading)]


def hungry(game):
    game.apple = np.array([-15.0, -15, 0])
    return game


def before_one_coil():
    """Two metres from its own tail, which stays there for several seconds."""
    game = hungry(Game(0, coiled(190)))
    while game.trail.head[1] < ROW - 2:
        game.step(0)
    return game


def played(seed, seconds=25):
    game, apples = Game(seed), []
    for _ in range(round(seconds / STEP)):
        if GameCue.ATE in game.step(game.heading + autopilot.wanted_rate(game) * STEP):
            apples.append(tuple(game.apple))
    return game, apples


@pytest.mark.parametrize("heading", [0, 0.7, -2.0, 3.1])
def test_it_advances_by_sine_and_cosine(heading):
    game = hungry(Game(0))
    game.heading, game.trail.entries[:, 2] = heading, 5  # with the body out of the way
    start = game.trail.head
    run(game, 0.5, heading)
    assert game.trail.head - start == approx(
        0.5 * game.speed * np.array([math.sin(heading), math.cos(heading), 0])
    )


def test_links_are_every_cth_entry_and_face_the_one_ahead():
    game, _ = played(1, 6)
    trail = game.trail
    assert len(trail.entries) == ENTRIES_A_LINK * len(trail)
    assert trail.links == approx(
        np.array([trail.entries[(k + 1) * ENTRIES_A_LINK - 1] for k in range(len(trail))])
    )
    head, links, facing = trail.shown()
    assert links == approx(trail.links, abs=LINK_LENGTH / ENTRIES_A_LINK)
    ahead = np.vstack([head, links[:-1]])
    assert (links + facing * LINK_LENGTH)[:FIRST_LINKS] == approx(ahead[:FIRST_LINKS], abs=0.01)


def test_an_apple_adds_score_and_links_at_the_tip_and_another_appears():
    game = Game(0)
    eaten = game.apple = game.trail.head + np.array([0, 1.0, 0])
    assert game.step(0) == [GameCue.ATE]
    assert (game.score, len(game.trail)) == (10, FIRST_LINKS + LINKS_AN_APPLE)
    assert np.ptp(game.trail.links[FIRST_LINKS - 1 :], axis=0) == approx(0)
    assert np.linalg.norm(game.trail.shown()[2], axis=1) == approx(1)
    assert math.dist(game.apple, eaten) > 4


def test_apples_keep_clear_of_walls_and_of_a_long_body():
    trail, chance = coiled(), random.Random(0)
    spots = np.array([arena.free_spot(trail, chance) for _ in range(40)])
    assert np.abs(spots).max() < arena.HALF_WIDTH - 1
    assert np.linalg.norm(spots[:, None] - trail.entries, axis=-1).min() > 1
    assert len(np.unique(spots, axis=0)) > 30


def test_with_no_room_there_is_no_apple_until_there_is():
    trail = coiled()
    saved = trail.entries.copy()
    grid = np.array([(x, y, 0) for x in np.linspace(-17, 17, 40) for y in np.linspace(-17, 17, 25)])
    trail.entries[:] = grid.repeat(ENTRIES_A_LINK, axis=0)
    game = Game(0, trail)
    assert game.apple is None
    trail.entries[:] = saved
    game.step(0)
    assert game.apple is not None


def test_a_seed_fixes_the_game():
    (first, apples), (second, same), (_, others) = played(5, 12), played(5, 12), played(6, 12)
    assert apples == same != others
    assert np.array_equal(first.trail.entries, second.trail.entries)


def test_levels_are_faster_less_patient_and_keep_the_links_together():
    def seconds_to_lose(apples):
        game = hungry(Game(0))
        game.apples = apples
        while not game.warning:
            game.step(0)
        warned = game.time
        assert np.linalg.norm(np.diff(game.trail.links, axis=0), axis=1) == approx(LINK_LENGTH)
        while not game.lost:
            game.step(0)
        return game.speed, game.time - warned

    assert [*seconds_to_lose(0), *seconds_to_lose(99)] == approx([4, 1.9, 8, 0.9], abs=0.03)


def test_a_wall_warns_and_then_ends_the_game():
    game = hungry(Game(0))
    assert run(game, 12) == [GameCue.WARNED, GameCue.LOST]
    assert (game.obstacle, game.lost, game.step(1)) == ("wall", True, [])


def test_turning_away_in_time_saves_the_game():
    game = hungry(Game(0))
    while game.danger < 0.6:
        game.step(0)
    run(game, 2.5, math.radians(115))
    assert (game.lost, game.warning, game.danger) == (False, False, 0)


def test_brushing_along_a_wall_is_not_being_blocked():
    game = hungry(Game(0))
    game.trail.head = np.array([17.0, -12, 0])
    assert run(game, 4, math.radians(20)) == []
    assert game.trail.head[:2] == approx([arena.HALF_WIDTH - arena.TOUCH, 3], abs=0.2)


def test_the_tail_blocks_like_a_wall():
    game = before_one_coil()
    assert run(game, 3) == [GameCue.WARNED, GameCue.LOST]
    assert game.obstacle == "tail"
    assert game.trail.head[1] == approx(ROW - arena.TOUCH, abs=0.03)


def test_a_jump_clears_the_tail_and_the_body_follows_the_arc():
    game = before_one_coil()
    game.jump()
    assert run(game, 1.5) == [GameCue.JUMPED, GameCue.CAME_DOWN, GameCue.CLEARED_TAIL]
    assert (game.score, game.trail.head[2]) == (POINTS_A_LEAP, 0)
    for _ in range(2):
        top = game.trail.links[game.trail.links[:, 2].argmax()]
        assert top == approx([0, ROW - 0.2, JUMP_HEIGHT], abs=0.3)
        run(game, 1)


@pytest.mark.parametrize("early", [4.6, 4.0, 3.6, 3.2, 1.0, 0.75])
def test_a_badly_timed_jump_never_leaves_the_head_inside_the_body(early):
    game = hungry(Game(0, coiled(190)))
    while game.trail.head[1] < ROW - early:
        game.step(0)
    game.jump()
    for _ in range(200):
        game.step(0)
        assert math.dist(game.trail.head[1:], (ROW, 0)) > arena.CLEARANCE


def test_a_jump_from_a_standstill_frees_the_snake():
    game = before_one_coil()
    run(game, 1)
    game.jump()
    assert GameCue.CLEARED_TAIL in run(game, 2)
    assert game.danger == 0


def test_a_jump_at_a_wall_earns_nothing():
    game = hungry(Game(0))
    while not game.warning:
        game.step(0)
    game.jump()
    assert run(game, 3) == [GameCue.JUMPED, GameCue.CAME_DOWN, GameCue.LOST]


def test_a_second_jump_just_before_the_snake_is_down_is_kept():
    game = hungry(Game(0))
    for gap, jumps in ((0.7, 2), (0.3, 1)):
        game.jump()
        cues = run(game, gap)
        game.jump()
        assert (cues + run(game, 1.4)).count(GameCue.JUMPED) == jumps


@settings(max_examples=12)
@given(st.lists(st.tuples(st.floats(-4, 4), st.booleans()), min_size=14, max_size=14))
def test_any_play_stays_in_the_arena_and_in_one_piece(moves):
    game = Game(0, coiled(250))
    for heading, jump in moves:
        if jump:
            game.jump()
        run(game, 0.5, heading)
    entries = game.trail.entries
    assert np.abs(entries[:, :2]).max() < arena.HALF_WIDTH
    assert entries[:, 2].min() >= 0
    assert np.linalg.norm(np.diff(entries, axis=0), axis=1).max() < 1.01 * LINK_LENGTH / ENTRIES_A_LINK
