"""The game itself, in any of its three views."""

from arcade import key

from kinesuit.snake.game import POINTS_A_MARK, GameCue
from kinesuit.snake.options import EYE_DISTANCES, Viewpoint
from kinesuit.snake.session import COUNTDOWN_SECONDS, GamePhase
from kinesuit.ui import theme
from kinesuit.ui.screens.snake import cards, dashboard
from kinesuit.ui.screens.snake.dashboard import Notice
from kinesuit.ui.screens.snake.kit import SnakeKit, SnakeScreen
from kinesuit.ui.screens.snake.views import LEAVE, PlayView
from kinesuit.ui.screens.snake.world.animation import Animation
from kinesuit.ui.theme import Colour
from kinesuit.ui.widgets import Hud

_DEMONSTRATION_PAUSE = 2.0


class PlayScreen(SnakeScreen):
    def __init__(self, kit: SnakeKit, wait: bool = False) -> None:
        """With `wait`, the countdown starts only when the player says so, as after putting a viewer on."""
        super().__init__(kit)
        self.view = PlayView(kit, self.controls)
        self._starting = False
        self._begin(wait)

    def update(self, elapsed: float) -> None:
        super().update(elapsed)
        kit, view, session = self.kit, self.view, self.kit.session
        view.animation.advance(elapsed, self.cues)
        for notice in view.notices:
            notice.age += elapsed
        view.notices = [notice for notice in view.notices if notice.age < dashboard.NOTICE_SECONDS]
        for cue in self.cues:
            self._announce(cue)
        if session.game.warning and session.phase is GamePhase.PLAYING:
            kit.audio.keep_up(GameCue.WARNED, elapsed)
        shown_enough = kit.options.demonstration and view.animation.lost_for > _DEMONSTRATION_PAUSE
        if session.nodded or shown_enough:
            self._go_on()
        elif self._starting or (kit.options.demonstration and session.interruption):
            self._start()
        kit.audio.music(session.phase is GamePhase.PLAYING, session.game.time)
        self._move_wearer()

    def draw(self, hud: Hud) -> None:
        puppet = self.kit.puppet
        if puppet and self.controls.input.click and self.kit.session.phase is GamePhase.PLAYING:
            self._take_over()
            puppet.head.jump()
        if (chosen := self.view.draw(hud)) == LEAVE:
            self.window.back()
        elif chosen:
            self._go_on()

    def on_key(self, symbol: int) -> None:
        options, session = self.kit.options, self.kit.session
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
        elif self.kit.puppet and self.kit.puppet.on_key(symbol):
            self._take_over()
        else:
            super().on_key(symbol)

    def close(self) -> None:
        """A game that is left early still counts."""
        kit = self.kit
        if kit.session.phase is not GamePhase.OVER:
            kit.sitting.keep_score(self._helped)
        kit.sitting.prepare()
        kit.options.demonstration = False
        kit.audio.music(False)
        if kit.puppet:
            kit.puppet.rest()

    def _begin(self, wait: bool = False) -> None:
        kit, view = self.kit, self.view
        kit.sitting.prepare()
        view.animation, view.notices = Animation(kit.session.game), []
        view.best = kit.scorebook.best(kit.sitting.contest)
        self._helped = kit.options.demonstration
        if not wait:
            self._start()

    def _go_on(self) -> None:
        if self.kit.session.phase is GamePhase.OVER:
            self._begin()
        else:
            self.kit.session.start()

    def _start(self) -> None:
        """Now, or as soon as the sensor is there."""
        session = self.kit.session
        session.start(0 if self.kit.options.demonstration else COUNTDOWN_SECONDS)
        self._starting = session.phase is GamePhase.READY

    def _take_over(self) -> None:
        self.kit.options.demonstration = False

    def _move_wearer(self) -> None:
        puppet, session = self.kit.puppet, self.kit.session
        if not puppet:
            return
        if session.phase is not GamePhase.PLAYING:
            puppet.rest()
            if GameCue.COUNTED in self.cues and session.countdown > 2 and not session.gaze.knows_tilt:
                puppet.head.nod_twice()
        elif self.kit.options.demonstration:
            puppet.follow_autopilot(session.steering, session.game)
        else:
            puppet.follow_hands(session.steering, self.controls.pointer)

    def _announce(self, cue: GameCue) -> None:
        view, session = self.view, self.kit.session
        if cue is GameCue.LOST:
            view.result = self.kit.sitting.keep_score(self._helped)
            view.table = self.kit.scorebook.table(self.kit.sitting.contest, own=False)
            self.controls.focus = 0
        words: dict[GameCue, tuple[str, Colour]] = {
            GameCue.STARTED: ("Go!", theme.GOOD),
            GameCue.LEVELLED_UP: (f"Level {session.game.level}: faster!", theme.WARNING),
            GameCue.CLEARED_TAIL: ("Over the tail!", theme.WARNING),
            GameCue.REACHED_MARK: (f"High enough! +{POINTS_A_MARK}", theme.GOOD),
            GameCue.RESTED: ("Rest: no need to jump", theme.ACCENT),
            GameCue.RESUMED: ("Ready to jump again", theme.WARNING),
            GameCue.MEASURED: (f"You jumped {cards.centimetres(session.height)}", theme.TEXT),
        }
        if session.phase is GamePhase.PLAYING:
            words[GameCue.RECENTRED] = "Recentred", theme.ACCENT
        if cue in words:
            view.notices.append(Notice(*words[cue]))
