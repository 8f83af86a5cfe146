"""A simple player, for demonstrations: it makes for the apple, and jumps what is in the way."""

import math

import numpy as np

from kinesuit.snake import arena
from kinesuit.snake.game import STEP, Game, GameCue, direction, wrapped
from kinesuit.snake.options import GameMode
from kinesuit.snake.steering import FULL_RATE

_EAGERNESS = 3.5  # rad/s of turn for each radian off course
_LOOK_AHEAD_SECONDS = 0.55
_AIM = 0.6  # m


def wanted_rate(game: Game) -> float:
    """The turn, in rad/s to the right."""
    east, north, _ = (np.zeros(3) if game.apple is None else game.apple) - game.trail.head
    off_course = wrapped(math.atan2(east, north) - game.heading)
    # An apple inside the tightest circle would be orbited for ever.
    inside = math.hypot(east, north) < 1.7 * game.speed / FULL_RATE * abs(math.sin(off_course))
    return 0.0 if inside and not game.warning else min(max(_EAGERNESS * off_course, -FULL_RATE), FULL_RATE)


def wants_jump(game: Game) -> bool:
    """Early enough for a wearer to push off."""
    head = game.trail.head
    ahead = head[:2] + direction(game.heading) * game.speed * _LOOK_AHEAD_SECONDS
    in_the_way = bool((arena.body_near(game.trail, ahead, arena.RADIUS)[:, 2] < arena.CLEARANCE).any())
    at_hurdle = game.workout.hurdle is not None and game.workout.hurdle.distance(ahead) < 0
    under_apple = game.apple is not None and game.apple[2] > 0 and math.dist(game.apple[:2], ahead) < _AIM
    stuck = game.warning and game.obstacle != "wall"
    return (
        game.mode is not GameMode.NO_JUMP
        and not game.airborne
        and (in_the_way or at_hurdle or under_apple or stuck)
    )


def play_until(game: Game, time: float) -> list[GameCue]:
    """With no wearer or sensor in between."""
    cues: list[GameCue] = []
    while game.time < time and not game.lost:
        if wants_jump(game):
            game.jump()
        cues += game.step(game.heading + wanted_rate(game) * STEP)
    return cues
