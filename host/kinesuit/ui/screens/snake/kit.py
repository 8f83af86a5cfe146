"""What Snake's screens share."""

from collections.abc import Sequence

from arcade import key

from kinesuit.app.snake import Sitting
from kinesuit.link.events import Event
from kinesuit.snake import autopilot
from kinesuit.snake.game import Game, GameCue
from kinesuit.ui import overlays
from kinesuit.ui.render.camera import View, perspective
from kinesuit.ui.screen import Screen
from kinesuit.ui.screens.snake.audio import Audio
from kinesuit.ui.screens.snake.head_controls import HeadControls
from kinesuit.ui.screens.snake.world import cameras
from kinesuit.ui.screens.snake.world.animation import Animation
from kinesuit.ui.screens.snake.world.courtyard import Courtyard
from kinesuit.ui.screens.snake.world.stereo import Stereo
from kinesuit.ui.widgets import Box, Hud
from kinesuit.ui.window import Window

_BACKGROUND_LINKS = 60


class SnakeKit:
    def __init__(self, window: Window, sitting: Sitting) -> None:
        self.window, self.sitting, self.session = window, sitting, sitting.session
        self.sensors, self.options, self.scorebook = sitting.sensors, sitting.options, sitting.scorebook
        self.puppet = HeadControls(window, sitting.head) if sitting.head else None
        self.stage, self.stereo = Courtyard(window), Stereo(window, self.options)
        self.audio, self.background = Audio(self.options), Animation(Game(0))

    def table_title(self, whose: str) -> str:
        kind = " · simulated" if self.scorebook.simulated else ""
        return f"{whose} · {self.sitting.mode} · {self.options.steering}{kind}"

    def play_background(self, elapsed: float) -> None:
        game, elapsed = self.background.game, min(elapsed, 0.1)
        if game.lost or len(game.trail) > _BACKGROUND_LINKS:
            self.background = Animation(Game(game.steps))
            return
        self.background.advance(elapsed, autopilot.play_until(game, self.background.clock + elapsed))

    def draw_background(self, hud: Hud) -> None:
        view = View(cameras.circling(self.background), perspective(hud.box.aspect, cameras.CHASE_FIELD))
        self.stage.draw(self.stage.scene(self.background, view), view)

    def draw_source(self, hud: Hud, within: Box, across: float, down: float) -> None:
        note = "demonstration" if self.options.demonstration else ""
        label = " · ".join(filter(None, [self.sensors.label, self.sensors.power, note]))
        overlays.source_label(
            hud, within.place(512, 34, across, down), label, self.scorebook.simulated, across
        )


class SnakeScreen(Screen):
    """After `update`, what is new is in `events` and `cues`."""

    def __init__(self, kit: SnakeKit) -> None:
        super().__init__(kit.window)
        self.kit = kit
        self.events: Sequence[Event] = ()
        self.cues: list[GameCue] = []

    def update(self, elapsed: float) -> None:
        kit = self.kit
        self.events = kit.sensors.read(elapsed)
        self.cues = kit.session.update(self.events, elapsed, kit.sensors.fault)
        kit.audio.play(self.cues)

    def on_key(self, symbol: int) -> None:
        if symbol == key.M:
            self.kit.options.sound = not self.kit.options.sound
        elif symbol == key.R:
            self.kit.session.recentre()
        elif not (self.kit.puppet and self.kit.puppet.on_key(symbol)):
            super().on_key(symbol)


class MenuPage(SnakeScreen):
    """Behind it, a snake plays by itself."""

    def update(self, elapsed: float) -> None:
        super().update(elapsed)
        self.kit.play_background(elapsed)
