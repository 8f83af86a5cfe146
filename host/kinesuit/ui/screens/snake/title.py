"""Snake's first screen."""

from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager

from kinesuit.app.scorebook import Scorebook
from kinesuit.app.snake_options import keeping_changes, stored_options
from kinesuit.clinic.store import Player, Store
from kinesuit.snake.options import Options, Viewpoint
from kinesuit.sources.choice import SourceChoice
from kinesuit.ui import theme
from kinesuit.ui.screens.snake import models
from kinesuit.ui.screens.snake.play import PlayScreen
from kinesuit.ui.screens.snake.practice import PracticeScreen
from kinesuit.ui.screens.snake.rig import SnakeKit, SnakeScreen
from kinesuit.ui.screens.snake.scores import ScoresScreen
from kinesuit.ui.screens.snake.settings import STEERING_WORDS, SettingsScreen
from kinesuit.ui.widgets import overlays
from kinesuit.ui.widgets.hud import Hud
from kinesuit.ui.widgets.layout import Box
from kinesuit.ui.window import Window

_SIMULATED_WORDS = "No sensor is in use. The arrow keys or the mouse turn a virtual head, and Space jumps."


class TitleScreen(SnakeScreen):
    def update(self, elapsed: float) -> None:
        super().update(elapsed)
        self.rig.play_background(elapsed)
        if self.rig.session.nodded or self.rig.options.demonstration:
            self.window.open(PlayScreen(self.rig))

    def draw(self, hud: Hud) -> None:
        rig = self.rig
        rig.draw_background(hud)
        panel = hud.box.inset(theme.MARGIN).place(420, 616, 0, 0)
        hud.panel(panel, corner=24)
        box = panel.inset(30)
        hud.text("JUMP", (box.x + 3, box.y + 14), theme.HEADING, theme.WARNING, bold=True)
        hud.text("SNAKE", (box.x, box.y + 78), 100, models.GREEN, bold=True)
        words = "Eat the apples, keep off the walls, and jump over your tail."
        hud.paragraph(words, Box(box.x, box.y + 132, box.width, 60), 21, theme.DIM_TEXT)

        screens: dict[str, Callable[[], SnakeScreen]] = {
            f"Play as {rig.scorebook.name}": lambda: PlayScreen(
                rig, wait=rig.options.view is Viewpoint.STEREO
            ),
            "Jump practice": lambda: PracticeScreen(rig),
            "High scores": lambda: ScoresScreen(rig),
            "Player and options": lambda: SettingsScreen(rig),
        }
        for row, label in zip(Box(box.x, box.y + 204, box.width, 246).rows(4, 10), screens, strict=True):
            if self.controls.button(row, label):
                self.window.open(screens[label]())

        how = (
            _SIMULATED_WORDS if rig.puppet else f"{STEERING_WORDS[rig.options.steering]} Nod twice to start."
        )
        colour = theme.WARNING if rig.advice else theme.TEXT
        hud.paragraph(rig.advice or how, box.place(box.width, 84, down=1), 20, colour)
        rig.draw_source(hud, hud.box.inset(theme.MARGIN), 1, 0)
        overlays.key_hints(hud, {"↑ ↓": "Choose", "Enter": "Open", "M": "Sound"} | overlays.WINDOW_KEYS)


@contextmanager
def launch(
    window: Window, source: SourceChoice, player: Player | None = None, options: Options | None = None
) -> Iterator[TitleScreen]:
    """With no player, scores go to the guest."""
    origin, options = source.find(or_simulate=True), options or stored_options(source.observer)
    head = None
    if origin.simulated:
        from kinesuit.sim.virtual_head import VirtualHead

        head = VirtualHead()
    scorebook, live = Scorebook(Store(), player, origin.simulated), origin.has_sensors and not origin.stored
    with closing(origin.open_sensors(head)) as sensors, keeping_changes(options, source.observer):
        yield TitleScreen(SnakeKit(window, sensors, options, scorebook, head, live))
