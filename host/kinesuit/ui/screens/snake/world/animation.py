"""The game as it is shown: between its steps, and with sparks. None of this reaches the rules."""

import math
from collections.abc import Iterable

import numpy as np

from kinesuit.motion.quaternion import Array
from kinesuit.snake.game import STEP, Game, GameCue
from kinesuit.ui.screens.snake.world import models
from kinesuit.ui.theme import Colour

SPARK_SECONDS = 0.7
_USUAL_LAG, _LONGEST_LAG = 1.5 * STEP, 5 * STEP
_CHASE_SECONDS = 0.2
_DUST = (0.75, 0.82, 1.0)
_BURSTS = {
    GameCue.ATE: (models.RED, 18, 5.0),
    GameCue.LEVELLED_UP: (models.GOLD, 24, 7.0),
    GameCue.CLEARED_TAIL: (models.GOLD, 16, 5.0),
    GameCue.CLEARED_HURDLE: (models.GOLD, 16, 5.0),
    GameCue.JUMPED: (_DUST, 8, 2.5),
    GameCue.CAME_DOWN: (_DUST, 10, 3.0),
    GameCue.LOST: (models.GREEN, 40, 7.0),
}


class Animation:
    def __init__(self, game: Game) -> None:
        self.game = game
        self.clock = self.apple_age = self.lost_for = 0.0
        self.heading = self.chase_heading = game.heading
        self.sparks = np.zeros((0, 10))
        """Rows of place, velocity, colour and age."""
        self._time, self._heading = game.time, game.heading
        self._lag = self._rate = 0.0
        self._chance = np.random.default_rng(0)
        self.head, self.links, self.facing = game.trail.shown()

    def advance(self, elapsed: float, cues: Iterable[GameCue] = ()) -> None:
        game, passed = self.game, self.game.time - self._time
        if passed > 0:
            self._rate = (game.heading - self._heading) / passed
        # A frame holds one sample or two. Running a little behind, on the screen's clock, hides that.
        lag = self._lag + passed - elapsed
        self._lag = min(max(lag + (_USUAL_LAG - lag) * min(4 * elapsed, 1), 0), _LONGEST_LAG)
        self._time, self._heading = game.time, game.heading
        self.head, self.links, self.facing = game.trail.shown(self._lag * game.pace)
        self.heading = game.heading - self._lag * self._rate
        self.chase_heading += (self.heading - self.chase_heading) * -math.expm1(-elapsed / _CHASE_SECONDS)
        self.clock += elapsed
        self.apple_age += elapsed
        self.lost_for += elapsed * game.lost
        self._move_sparks(elapsed)
        for cue in cues:
            if cue in _BURSTS:
                self._burst(self.head, *_BURSTS[cue])
            if cue is GameCue.ATE:
                self.apple_age = 0.0

    def _move_sparks(self, elapsed: float) -> None:
        sparks = self.sparks
        sparks[:, :3] += sparks[:, 3:6] * elapsed
        sparks[:, 5] -= 12 * elapsed
        sparks[:, 9] += elapsed
        self.sparks = sparks[sparks[:, 9] < SPARK_SECONDS]

    def _burst(self, place: Array, colour: Colour, count: int, speed: float) -> None:
        sparks = np.tile([*place, 0, 0, 0, *colour, 0], (count, 1))
        sparks[:, 3:6] = self._chance.uniform((-0.8, -0.8, 0.5), (0.8, 0.8, 1.1), (count, 3)) * speed
        self.sparks = np.vstack([self.sparks, sparks])
