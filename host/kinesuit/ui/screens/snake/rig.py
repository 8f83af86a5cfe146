"""What Snake's screens share."""

import random
from collections.abc import Sequence

from arcade import key

from kinesuit.app.scorebook import Scorebook
from kinesuit.link.events import Event
from kinesuit.link.segments import JUMPING_SENSORS
from kinesuit.sim.virtual_head import VirtualHead
from kinesuit.snake import autopilot
from kinesuit.snake.game import STEP, Game, GameCue
from kinesuit.snake.options import Options
from kinesuit.snake.session import PlaySession
from kinesuit.sources.sensors import Sensors
from kinesuit.ui.render.camera import View, perspective
from kinesuit.ui.screen import Screen
from kinesuit.ui.screens.snake import cameras
from kinesuit.ui.screens.snake.animation import Animation
from kinesuit.ui.screens.snake.audio import Audio
from kinesuit.ui.screens.snake.puppet import HeadControls
from kinesuit.ui.screens.snake.stage import Courtyard
from kinesuit.ui.screens.snake.stereo import Stereo
from kinesuit.ui.widgets import overlays
from kinesuit.ui.widgets.hud import Hud
from kinesuit.ui.widgets.layout import Box
from kinesuit.ui.window import Window

_BACKGROUND_LINKS = 60


class SnakeKit:
    def __init__(
        self,
        window: Window,
        sensors: Sensors,
        options: Options,
        scorebook: Scorebook,
        head: VirtualHead | None = None,
        live: bool = True,
    ) -> None:
        """`head` is the virtual wearer behind `sensors`. A source that is not `live` earns no high scores."""
        self.window, self.sensors, self.options, self.scorebook, self.live = (
            window,
            sensors,
            options,
            scorebook,
            live,
        )
        self.puppet = HeadControls(window, head) if head else None
        self.session = PlaySession(options.steering, self.new_game())
        self.stage, self.stereo, self.audio = Courtyard(window), Stereo(window, options), Audio(options)
        self.background = Animation(Game(0))

    def new_game(self) -> Game:
        return Game(random.getrandbits(32) if self.options.seed is None else self.options.seed)

    @property
    def advice(self) -> str:
        """What is wrong with the sensor, or an empty string."""
        session = self.session
        wrong_place = (
            session.sensor not in JUMPING_SENSORS and "No sensor is on the head, so jumps are not seen"
        )
        return session.trouble or self.sensors.problem or wrong_place or ""

    def table_title(self, whose: str) -> str:
        kind = " · simulated" if self.scorebook.simulated else ""
        return f"{whose} · {self.options.steering} steering{kind}"

    def play_background(self, elapsed: float) -> None:
        """Behind the menus, a snake plays by itself."""
        game, elapsed = self.background.game, min(elapsed, 0.1)
        if game.lost or len(game.trail) > _BACKGROUND_LINKS:
            self.background = Animation(Game(game.steps))
            return
        cues: list[GameCue] = []
        while game.time < self.background.clock + elapsed and not game.lost:
            if autopilot.wants_jump(game):
                game.jump()
            cues += game.step(game.heading + autopilot.wanted_rate(game) * STEP)
        self.background.advance(elapsed, cues)

    def draw_background(self, hud: Hud) -> None:
        view = View(cameras.circling(self.background), perspective(hud.box.aspect, cameras.CHASE_FIELD))
        self.stage.draw(self.stage.scene(self.background, view), view)

    def draw_source(self, hud: Hud, within: Box, across: float, down: float, note: str = "") -> None:
        label = " · ".join(filter(None, [self.sensors.label, note]))
        overlays.source_label(
            hud, within.place(512, 34, across, down), label, self.scorebook.simulated, across
        )


class SnakeScreen(Screen):
    """After `update`, what is new is in `events` and `cues`."""

    def __init__(self, rig: SnakeKit) -> None:
        super().__init__(rig.window)
        self.rig = rig
        self.events: Sequence[Event] = ()
        self.cues: list[GameCue] = []

    def update(self, elapsed: float) -> None:
        rig = self.rig
        self.events = rig.sensors.read(elapsed)
        self.cues = rig.session.update(self.events, elapsed, rig.sensors.fault)
        rig.audio.play(self.cues)

    def on_key(self, symbol: int) -> None:
        if symbol == key.M:
            self.rig.options.sound = not self.rig.options.sound
        elif symbol == key.R:
            self.rig.session.recentre()
        elif not (self.rig.puppet and self.rig.puppet.on_key(symbol)):
            super().on_key(symbol)
