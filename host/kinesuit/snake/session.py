"""A player's games, from countdown to loss. Time is the sensor's, so the frame rate changes nothing."""

import math
from collections.abc import Sequence
from enum import Enum, auto

from kinesuit.link.events import Event, Health, Landing, Orientations, Quaternion, Takeoff
from kinesuit.link.segments import JUMPING_SENSORS
from kinesuit.snake.game import STEP, Game, GameCue, wrapped
from kinesuit.snake.gaze import Gaze, up_in_sensor
from kinesuit.snake.nods import NodWatcher
from kinesuit.snake.options import Steering
from kinesuit.snake.steering import turn_rate

COUNTDOWN_SECONDS = 3

_STEP_US = round(STEP * 1e6)
_LONGEST_GAP = 0.5
_SILENT_SECONDS = 1.0
_STALL_SECONDS = 1.0


class GamePhase(Enum):
    READY = auto()
    COUNTDOWN = auto()
    PLAYING = auto()
    PAUSED = auto()
    OVER = auto()


def _rank(sensor: str) -> int:
    """The best that is there steers."""
    return JUMPING_SENSORS.index(sensor) if sensor in JUMPING_SENSORS else len(JUMPING_SENSORS)


class PlaySession:
    def __init__(self, steering: Steering, game: Game) -> None:
        self.gaze = Gaze()
        self.sensor = ""
        """The one that steers."""
        self.trouble = "Waiting for the sensor"
        """Why there can be no play just now, or an empty string."""
        self.nodded = False
        """Whether the latest update held the gesture."""
        self.height: float | None = None
        """Of the player's latest jump, in metres, as the firmware measured it."""
        self._nods = NodWatcher()
        self._time_us: int | None = None
        self._unspent_us = 0
        self._silence = 0.0
        self._cues: list[GameCue] = []
        self.prepare(steering, game)

    def prepare(self, steering: Steering, game: Game) -> None:
        self.steering, self.game = steering, game
        self.phase = GamePhase.READY
        self.countdown = 0.0
        self.best_height = 0.0
        self.interruption = ""
        """The trouble that paused the game, if the player did not."""
        self._ahead = game.heading

    @property
    def looking(self) -> float:
        """The heading along which the player looks."""
        return (self._ahead if self.steering is Steering.GAZE else self.game.heading) + self.gaze.turn

    def start(self, countdown: float = COUNTDOWN_SECONDS) -> None:
        """Begin or resume, if the sensor is there."""
        if self.phase in (GamePhase.READY, GamePhase.PAUSED) and not self.trouble:
            self.phase, self.countdown, self.interruption = GamePhase.COUNTDOWN, countdown, ""
            self._unspent_us = 0
            self._face_forward()
            if countdown:
                self._cues.append(GameCue.COUNTED)
            else:
                self._step()

    def pause(self) -> None:
        if self.phase in (GamePhase.COUNTDOWN, GamePhase.PLAYING):
            self.phase = GamePhase.PAUSED
            self._cues.append(GameCue.PAUSED)

    def recentre(self) -> None:
        """The way that the player looks now becomes the way that the snake is going."""
        self._face_forward()
        self._cues.append(GameCue.RECENTRED)

    def update(self, events: Sequence[Event], elapsed: float = 0.0, fault: str = "") -> list[GameCue]:
        """`elapsed` is the real time since the last call. It serves only to notice silence and stalls."""
        self.nodded = False
        self._silence += min(elapsed, _SILENT_SECONDS / 4)
        if elapsed > _STALL_SECONDS:
            # The player saw none of that time, so the game takes up where it stood.
            newest = [event for event in events if isinstance(event, Orientations)][-1:]
            events, self._time_us = [*newest, *(e for e in events if isinstance(e, Health))], None
        for event in events:
            self._take(event)
        if fault or (self._silence > _SILENT_SECONDS and not self.trouble):
            self._interrupt(fault or self._lost_words)
        cues, self._cues = self._cues, []
        return cues

    @property
    def _lost_words(self) -> str:
        return f"The {self.sensor.replace('_', ' ')} sensor is not responding"

    def _take(self, event: Event) -> None:
        match event:
            case Orientations(time, quaternions) if quaternions:
                self._choose_sensor(min(quaternions, key=_rank))
                if self.sensor in quaternions:
                    self._follow(round(time * 1e6), quaternions[self.sensor])
            case Health(sensor=self.sensor, present=False):
                self._interrupt(self._lost_words)
            case Takeoff():
                self._nods.forget()  # a jump bobs the head
                if self.phase is GamePhase.PLAYING:
                    self.game.jump()
            case Landing(height=height) if height is not None and self.phase is GamePhase.PLAYING:
                self.height, self.best_height = height, max(self.best_height, height)
                self.game.workout.landed(height)
                self._cues.append(GameCue.MEASURED)

    def _choose_sensor(self, offered: str) -> None:
        """A worse sensor stands in for one that has gone only between games."""
        needed = not self.sensor or (self.trouble and self.phase is GamePhase.READY)
        if offered != self.sensor and (needed or _rank(offered) < _rank(self.sensor)):
            self.sensor, self.gaze, self._ahead = offered, Gaze(), self.game.heading
            self._nods.forget()

    def _follow(self, time_us: int, orientation: Quaternion) -> None:
        passed_us = 0 if self._time_us is None else time_us - self._time_us
        if abs(passed_us) > _LONGEST_GAP * 1e6:
            self._interrupt(self._lost_words)
            passed_us = 0
        passed_us = max(passed_us, 0)
        self._time_us, self._silence, self.trouble = time_us, 0.0, ""
        self.gaze.follow(orientation)
        if nod := self._nods.follow(passed_us / 1e6, up_in_sensor(orientation)):
            self.gaze.learn(*nod)
            self._ahead, self.nodded = self.game.heading, True
            self._cues.append(GameCue.RECENTRED)
        steps, self._unspent_us = divmod(self._unspent_us + passed_us, _STEP_US)
        for _ in range(steps):
            self._step()

    def _step(self) -> None:
        if self.phase is GamePhase.COUNTDOWN:
            shown, self.countdown = math.ceil(self.countdown), round(self.countdown - STEP, 6)
            if self.countdown <= 0:
                self.phase = GamePhase.PLAYING
                self._face_forward()
                self._cues.append(GameCue.STARTED)
            elif math.ceil(self.countdown) < shown:
                self._cues.append(GameCue.COUNTED)
        elif self.phase is GamePhase.PLAYING:
            at_desk = self.game.heading + turn_rate(wrapped(self.gaze.turn)) * STEP
            self._cues += self.game.step(self.looking if self.steering is Steering.GAZE else at_desk)
            if self.game.lost:
                self.phase = GamePhase.OVER

    def _face_forward(self) -> None:
        self.gaze.recentre()
        self._ahead = self.game.heading

    def _interrupt(self, trouble: str) -> None:
        if self.phase in (GamePhase.COUNTDOWN, GamePhase.PLAYING):
            self.interruption = trouble
        self.trouble = trouble
        self._nods.forget()
        self.pause()
