"""One game, on a fixed step. The same seed and the same steering give the same game."""

import math
import random
from enum import Enum, auto

import numpy as np

from kinesuit.motion.quaternion import Array
from kinesuit.snake import arena
from kinesuit.snake.options import GameMode
from kinesuit.snake.trail import ENTRIES_A_LINK, ENTRY_SPACING, Trail
from kinesuit.snake.workout import Workout

STEP = 0.01
FIRST_LINKS = 10
LINKS_AN_APPLE = 4
APPLES_A_LEVEL = 3
TOP_LEVEL = 10
POINTS_AN_APPLE = 10
"""Times the level."""
POINTS_A_LEAP = 25
POINTS_A_MARK = 15
FASTEST_TURN = 5.0  # rad/s
JUMP_SECONDS = 0.9
JUMP_HEIGHT = 1.7

_SPEEDS = 4.0, 8.0  # m/s, at the first level and the top one
_PATIENCE = 2.0, 1.0  # seconds of being blocked, likewise
_GRAVITY = 8 * JUMP_HEIGHT / JUMP_SECONDS**2
_JUMP_KEPT_SECONDS = 0.35
"""A person lands sooner than the snake, so a second jump may come before it is down."""
_BITE = 1.05
_LEAST_PROGRESS = 0.7
"""Of the full speed. Brushing along a wall at up to 33° is not being blocked."""
_WARNING_SECONDS = 0.1


class GameCue(Enum):
    """What there is to hear or see."""

    COUNTED = auto()
    STARTED = auto()
    ATE = auto()
    LEVELLED_UP = auto()
    JUMPED = auto()
    CAME_DOWN = auto()
    CLEARED_TAIL = auto()
    CLEARED_HURDLE = auto()
    REACHED_MARK = auto()
    RESTED = auto()
    RESUMED = auto()
    WARNED = auto()
    LOST = auto()
    PAUSED = auto()
    RECENTRED = auto()
    MEASURED = auto()


def direction(heading: float) -> Array:
    """The paper's Δx = v·sin θ and Δz = v·cos θ, with its z as north."""
    return np.array([math.sin(heading), math.cos(heading)])


def wrapped(angle: float) -> float:
    return math.remainder(angle, math.tau)


class Game:
    def __init__(self, seed: int, trail: Trail | None = None, mode: GameMode = GameMode.PLAIN) -> None:
        self.mode, self.workout = mode, Workout()
        straight = np.arange(FIRST_LINKS * ENTRIES_A_LINK)[:, None] * (0, -ENTRY_SPACING, 0)
        self.trail = trail or Trail(straight - (0, arena.HALF_WIDTH / 2, 0))
        self.heading = 0.0
        """Radians clockwise from north."""
        self.steps = self.score = self.apples = self.leaps = self.jumps = 0
        self.obstacle = ""
        """What last blocked the way: `wall`, `tail` or `hurdle`."""
        self.warning = self.lost = self.airborne = False
        self.pace = self.climb = 0.0
        """How fast the head last moved, and how fast upwards, in m/s."""
        self._blocked = self._jump_kept = 0.0
        self._over_tail = self._leap_paid = False
        self._chance = random.Random(seed)
        # The first is in sight from the start.
        self.apple = arena.free_spot(self.trail, self._chance, central=True)

    @property
    def time(self) -> float:
        return self.steps * STEP

    @property
    def level(self) -> int:
        return min(1 + self.apples // APPLES_A_LEVEL, TOP_LEVEL)

    @property
    def speed(self) -> float:
        return self._by_level(*_SPEEDS)

    @property
    def danger(self) -> float:
        """From 0 to 1, at which the game is lost."""
        return min(self._blocked / self._by_level(*_PATIENCE), 1.0)

    def jump(self) -> None:
        if self.mode is not GameMode.NO_JUMP:
            self._jump_kept = _JUMP_KEPT_SECONDS
            self.jumps += 1
            self.workout.took_off()

    def step(self, heading: float) -> list[GameCue]:
        """Turn towards `heading`, and advance."""
        if self.lost:
            return []
        self.steps += 1
        most = FASTEST_TURN * STEP
        self.heading += min(max(wrapped(heading - self.heading), -most), most)
        start, ahead, length = self.trail.head, direction(self.heading), self.speed * STEP
        body = arena.body_near(self.trail, start, arena.TOUCH + 2 * length)
        place, obstacle = arena.slide(start, ahead * length, body)
        if self.workout.hurdle and self.workout.hurdle.holds_back(start, place):
            obstacle = "hurdle"
        head = np.array([*place, start[2]])
        support = arena.support(head, body) if len(body) else 0.0
        self._over_tail |= self.airborne and support > 0 and obstacle != "wall"
        cues = self._fly(head, support)
        self.pace = math.dist(head, start) / STEP
        self.trail.move(head)
        blocked = (place - start[:2]) @ ahead < _LEAST_PROGRESS * length
        return cues + self._eat() + self._work_out() + self._endure(obstacle if blocked else "")

    def _by_level(self, first: float, top: float) -> float:
        return first + (top - first) * (self.level - 1) / (TOP_LEVEL - 1)

    def _fly(self, head: Array, support: float) -> list[GameCue]:
        """Sets the head's height."""
        cues = []
        if self._jump_kept > 0 and not self.airborne:
            self.airborne, self.climb, self._jump_kept = True, _GRAVITY * JUMP_SECONDS / 2, 0.0
            cues.append(GameCue.JUMPED)
        self._jump_kept -= STEP
        head[2] += self.climb * STEP - _GRAVITY * STEP**2 / 2
        self.climb -= _GRAVITY * STEP
        if head[2] <= support:
            head[2] = support
            if self.climb < 0:
                self.climb = 0.0
                cues += self._come_down() if self.airborne else []
        return cues

    def _come_down(self) -> list[GameCue]:
        cleared, self.airborne, self._over_tail = self._over_tail, False, False
        if not cleared:
            return [GameCue.CAME_DOWN]
        self.leaps += 1
        # Once an apple, or circling and hopping would beat playing.
        self.score += 0 if self._leap_paid else POINTS_A_LEAP
        self._leap_paid = True
        return [GameCue.CAME_DOWN, GameCue.CLEARED_TAIL]

    def _eat(self) -> list[GameCue]:
        if self.apple is None:
            return self._place_apple()
        if math.dist(self.apple, self.trail.head) > _BITE:
            return []
        level = self.level
        self.score += POINTS_AN_APPLE * level
        self.apples += 1
        self._leap_paid = False
        self.trail.grow(LINKS_AN_APPLE)
        if self.apple[2] > 0:
            self.workout.won()
        cues = [GameCue.ATE, GameCue.LEVELLED_UP] if self.level > level else [GameCue.ATE]
        return cues + self._place_apple()

    def _place_apple(self) -> list[GameCue]:
        self.apple, resting = arena.free_spot(self.trail, self._chance), self.workout.resting
        if self.apple is not None and self.mode is GameMode.WORKOUT:
            self.workout.guard(self.apple, self.trail.head, self.speed, self.time)
        return [] if self.workout.resting == resting else [GameCue.RESUMED if resting else GameCue.RESTED]

    def _work_out(self) -> list[GameCue]:
        cues = []
        if self.workout.hurdle and self.workout.hurdle.distance(self.trail.head) < 0:
            self.workout.won()
            cues.append(GameCue.CLEARED_HURDLE)
        if self.workout.reached_mark():
            self.score += POINTS_A_MARK
            cues.append(GameCue.REACHED_MARK)
        return cues

    def _endure(self, obstacle: str) -> list[GameCue]:
        self._blocked = max(self._blocked + (STEP if obstacle else -STEP), 0.0)
        self.obstacle = obstacle or self.obstacle
        warned, self.warning = self.warning, self._blocked > (0 if self.warning else _WARNING_SECONDS)
        if self.danger >= 1:
            self.lost, self.pace = True, 0.0
            return [GameCue.LOST]
        return [GameCue.WARNED] if self.warning and not warned else []
