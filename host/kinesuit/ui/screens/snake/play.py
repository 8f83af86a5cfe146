"""The game itself, in any of its three views."""

from arcade import key

from kinesuit.app.scorebook import KeptScore
from kinesuit.clinic.store import HighScore
from kinesuit.snake.game import GameCue
from kinesuit.snake.options import EYE_DISTANCES, Viewpoint
from kinesuit.snake.session import GamePhase
from kinesuit.ui import theme
from kinesuit.ui.screens.snake import cards, dashboard
from kinesuit.ui.screens.snake.animation import Animation
from kinesuit.ui.screens.snake.dashboard import Notice
from kinesuit.ui.screens.snake.rig import SnakeKit, SnakeScreen
from kinesuit.ui.screens.snake.views import LEAVE, PlayView
from kinesuit.ui.theme import Colour
from kinesuit.ui.widgets.hud import Hud

_DEMONSTRATION_PAUSE = 2.0


class PlayScreen(SnakeScreen):
    def __init__(self, rig: SnakeKit, wait: bool = False) -> None:
        """With `wait`, the countdown starts only when the player says so, as after putting a viewer on."""
        super().__init__(rig)
        self.view = PlayView(rig, self.controls)
        self._starting = False
        self._begin(wait)

    def update(self, elapsed: float) -> None:
        super().update(elapsed)
        rig, view, session = self.rig, self.view, self.rig.session
        view.animation.advance(elapsed, self.cues)
        for notice in view.notices:
            notice.age += elapsed
        view.notices = [notice for notice in view.notices if notice.age < dashboard.NOTICE_SECONDS]
        for cue in self.cues:
            self._announce(cue)
        if session.game.warning and session.phase is GamePhase.PLAYING:
            rig.audio.keep_up(GameCue.WARNED, elapsed)
        shown_enough = rig.options.demonstration and view.animation.lost_for > _DEMONSTRATION_PAUSE
        if session.nodded or shown_enough:
            self._go_on()
        elif self._starting or (rig.options.demonstration and session.interruption):
            self._start()
        rig.audio.music(session.phase is GamePhase.PLAYING, session.game.time)
        self._move_wearer()

    def draw(self, hud: Hud) -> None:
        puppet = self.rig.puppet
        if puppet and self.controls.input.click and self.rig.session.phase is GamePhase.PLAYING:
            self._take_over()
            puppet.head.jump()
        if (chosen := self.view.draw(hud)) == LEAVE:
            self.window.back()
        elif chosen:
            self._go_on()

    def on_key(self, symbol: int) -> None:
        options, session = self.rig.options, self.rig.session
        running = session.phase in (GamePhase.COUNTDOWN, GamePhase.PLAYING)
        if symbol in (key.P, key.ESCAPE) and running:
            session.pause()
            self.controls.focus = 0
        elif symbol == key.P or (symbol in (key.ENTER, key.NUM_ENTER) and options.view is Viewpoint.STEREO):
            self._go_on()
        elif symbol in (key.LEFT, key.RIGHT) and not running:
            self.controls.focus = int(symbol == key.RIGHT)
        elif symbol == key.V:
            views = list(Viewpoint)
            options.view = views[(views.index(options.view) + 1) % len(views)]
        elif symbol in (key.COMMA, key.PERIOD) and options.view is Viewpoint.STEREO:
            wanted = options.eye_distance + (1 if symbol == key.PERIOD else -1)
            options.eye_distance = min(max(wanted, EYE_DISTANCES[0]), EYE_DISTANCES[-1])
            self.view.notices = [Notice(f"Eye distance {options.eye_distance} mm", theme.TEXT)]
        elif self.rig.puppet and self.rig.puppet.on_key(symbol):
            self._take_over()
        else:
            super().on_key(symbol)

    def close(self) -> None:
        """A game that is left early still counts."""
        rig = self.rig
        if rig.session.phase is not GamePhase.OVER:
            self._keep_score()
        rig.session.prepare(rig.options.steering, rig.new_game())
        rig.options.demonstration = False
        rig.audio.music(False)
        if rig.puppet:
            rig.puppet.rest()

    def _begin(self, wait: bool = False) -> None:
        rig, view = self.rig, self.view
        rig.session.prepare(rig.options.steering, rig.new_game())
        view.animation, view.notices = Animation(rig.session.game), []
        view.best = rig.scorebook.best(rig.options.steering)
        self._helped = rig.options.demonstration
        if not wait:
            self._start()

    def _go_on(self) -> None:
        if self.rig.session.phase is GamePhase.OVER:
            self._begin()
        else:
            self.rig.session.start()

    def _start(self) -> None:
        """Now, or as soon as the sensor is there."""
        session = self.rig.session
        if self.rig.options.demonstration:
            session.start(countdown=0)
        else:
            session.start()
        self._starting = session.phase is GamePhase.READY

    def _take_over(self) -> None:
        self.rig.options.demonstration = False

    def _move_wearer(self) -> None:
        puppet, session = self.rig.puppet, self.rig.session
        if not puppet:
            return
        if session.phase is not GamePhase.PLAYING:
            puppet.rest()
            if GameCue.COUNTED in self.cues and session.countdown > 2 and not session.gaze.knows_tilt:
                puppet.head.nod_twice()
        elif self.rig.options.demonstration:
            puppet.follow_autopilot(session.steering, session.game)
        else:
            puppet.follow_hands(session.steering, self.controls.pointer)

    def _announce(self, cue: GameCue) -> None:
        view, session = self.view, self.rig.session
        if cue is GameCue.LOST:
            view.result, view.table = self._keep_score()
            self.controls.focus = 0
        words: dict[GameCue, tuple[str, Colour]] = {
            GameCue.STARTED: ("Go!", theme.GOOD),
            GameCue.LEVELLED_UP: (f"Level {session.game.level}: faster!", theme.WARNING),
            GameCue.CLEARED_TAIL: ("Over the tail!", theme.WARNING),
            GameCue.MEASURED: (f"You jumped {cards.centimetres(session.height)}", theme.TEXT),
        }
        if session.phase is GamePhase.PLAYING:
            words[GameCue.RECENTRED] = "Recentred", theme.ACCENT
        if cue in words:
            view.notices.append(Notice(*words[cue]))

    def _keep_score(self) -> tuple[KeptScore, list[HighScore]]:
        book, session = self.rig.scorebook, self.rig.session
        if self._helped or not self.rig.live:
            result = KeptScore(note="Demonstrations and recordings earn no high score.")
        else:
            result = book.keep(session.game.score, session.steering)
        return result, book.table(session.steering, own=False)
