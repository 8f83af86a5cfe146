"""The high scores: the player's own, and everyone's."""

from kinesuit.ui.screens.snake import cards
from kinesuit.ui.screens.snake.rig import SnakeKit, SnakeScreen
from kinesuit.ui.widgets import overlays
from kinesuit.ui.widgets.hud import Hud


class ScoresScreen(SnakeScreen):
    def __init__(self, rig: SnakeKit) -> None:
        super().__init__(rig)
        book, steering = rig.scorebook, rig.options.steering
        self.tables = [
            (book.name, book.table(steering, own=True)),
            ("Everyone", book.table(steering, own=False)),
        ]

    def update(self, elapsed: float) -> None:
        super().update(elapsed)
        self.rig.play_background(elapsed)

    def draw(self, hud: Hud) -> None:
        self.rig.draw_background(hud)
        room = cards.card(hud, hud.box.place(1040, 560, down=0.4), "High scores")
        for box, (whose, rows) in zip(room.columns(2, 32), self.tables, strict=True):
            cards.score_table(hud, box, self.rig.table_title(whose), rows)
        overlays.key_hints(hud, overlays.WINDOW_KEYS)
        if self.controls.button(room.place(240, 52, down=1), "Back"):
            self.window.back()
