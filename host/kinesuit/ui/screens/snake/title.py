"""Snake's first screen, and the high scores."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from kinesuit.app.snake import contest, sit_down
from kinesuit.clinic.store import Player
from kinesuit.snake.options import GameMode, Options, Viewpoint
from kinesuit.sources.choice import SourceChoice
from kinesuit.ui import overlays, theme
from kinesuit.ui.screens.snake import cards
from kinesuit.ui.screens.snake.kit import MenuPage, SnakeKit, SnakeScreen
from kinesuit.ui.screens.snake.play import PlayScreen
from kinesuit.ui.screens.snake.practice import PracticeScreen
from kinesuit.ui.screens.snake.settings import STEERING_WORDS, SettingsScreen, choose_among
from kinesuit.ui.screens.snake.world import models
from kinesuit.ui.widgets import Box, Hud
from kinesuit.ui.window import Window

_MODE_WORDS = {
    GameMode.WORKOUT: "Eat the apples. Jump the hurdles, and jump for the high ones.",
    GameMode.PLAIN: "Eat the apples, keep off the walls, and jump over your tail.",
    GameMode.NO_JUMP: "Eat the apples, and keep off the walls and your tail. Sit if you like.",
}
_SIMULATED_WORDS = "No sensor is in use. The arrow keys or the mouse turn a virtual head, and Space jumps."


class TitleScreen(MenuPage):
    def update(self, elapsed: float) -> None:
        super().update(elapsed)
        if self.kit.session.nodded or self.kit.options.demonstration:
            self.window.open(PlayScreen(self.kit))

    def draw(self, hud: Hud) -> None:
        kit = self.kit
        kit.draw_background(hud)
        panel = hud.box.inset(theme.MARGIN).place(420, 616, 0, 0)
        hud.panel(panel, corner=24)
        box = panel.inset(30)
        hud.text("JUMP", (box.x + 3, box.y + 14), theme.HEADING, theme.WARNING, bold=True)
        hud.text("SNAKE", (box.x, box.y + 78), 100, models.GREEN, bold=True)
        mode = kit.sitting.mode
        hud.paragraph(_MODE_WORDS[mode], Box(box.x, box.y + 132, box.width, 60), 21, theme.DIM_TEXT)

        screens: dict[str, Callable[[], SnakeScreen]] = {
            f"Play as {kit.scorebook.name}": lambda: PlayScreen(
                kit, wait=kit.options.view is Viewpoint.STEREO
            ),
            "Jump practice": lambda: PracticeScreen(kit),
            "High scores": lambda: ScoresScreen(kit),
            "Player and options": lambda: SettingsScreen(kit),
        }
        *rows, last = Box(box.x, box.y + 196, box.width, 268).rows(5, 8)
        for row, label in zip(rows, screens, strict=True):
            if self.controls.button(row, label):
                self.window.open(screens[label]())
        offered = list(GameMode) if kit.sitting.can_jump else [mode]
        if (chosen := choose_among(self.controls, last, "Game", offered, mode)) != mode:
            kit.options.game = chosen

        how = (
            _SIMULATED_WORDS if kit.puppet else f"{STEERING_WORDS[kit.options.steering]} Nod twice to start."
        )
        colour = theme.WARNING if kit.sitting.advice else theme.TEXT
        hud.paragraph(kit.sitting.advice or how, box.place(box.width, 84, down=1), 20, colour)
        kit.draw_source(hud, hud.box.inset(theme.MARGIN), 1, 0)
        overlays.key_hints(hud, {"↑ ↓": "Choose", "Enter": "Open", "M": "Sound"} | overlays.WINDOW_KEYS)


class ScoresScreen(MenuPage):
    """The player's own, and everyone's."""

    def __init__(self, kit: SnakeKit) -> None:
        super().__init__(kit)
        book, played = kit.scorebook, contest(kit.options.steering, kit.sitting.mode)
        self.tables = [
            (book.name, book.table(played, own=True)),
            ("Everyone", book.table(played, own=False)),
        ]

    def draw(self, hud: Hud) -> None:
        self.kit.draw_background(hud)
        room = cards.card(hud, hud.box.place(1040, 560, down=0.4), "High scores")
        for box, (whose, rows) in zip(room.columns(2, 32), self.tables, strict=True):
            cards.score_table(hud, box, self.kit.table_title(whose), rows)
        overlays.key_hints(hud, overlays.WINDOW_KEYS)
        if self.controls.button(room.place(240, 52, down=1), "Back"):
            self.window.back()


@contextmanager
def launch(
    window: Window, source: SourceChoice, player: Player | None = None, options: Options | None = None
) -> Iterator[TitleScreen]:
    with sit_down(source, player, options) as sitting:
        yield TitleScreen(SnakeKit(window, sitting))
