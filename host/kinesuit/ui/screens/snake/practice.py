"""Jump practice: acceleration, live, with each jump that the firmware announces."""

import numpy as np

from kinesuit.link.events import Landing, Takeoff
from kinesuit.snake.game import GameCue
from kinesuit.snake.jump_log import SHOWN_SECONDS, JumpLog
from kinesuit.ui import overlays, theme
from kinesuit.ui.screens.snake import head_controls
from kinesuit.ui.screens.snake.cards import centimetres
from kinesuit.ui.screens.snake.kit import SnakeKit, SnakeScreen
from kinesuit.ui.screens.snake.settings import DETECTORS, detector_option, spoken
from kinesuit.ui.widgets import CENTRE, RIGHT, Box, Hud, Plot

_TOP_G = 4
_THRESHOLDS = {"free-fall": (0.5,), "flight-time": (1.8,), "fused": (0.5, 1.8)}
_ROWS = 5


def _milliseconds(seconds: float | None) -> str:
    return "–" if seconds is None else f"{1000 * seconds:.0f} ms"


class PracticeScreen(SnakeScreen):
    def __init__(self, kit: SnakeKit) -> None:
        super().__init__(kit)
        self.log = JumpLog()
        kit.sensors.send_raw(True)

    def update(self, elapsed: float) -> None:
        super().update(elapsed)
        self.log.take(self.events, self.kit.session.sensor, self.kit.sensors.detector)
        heard = {Takeoff: GameCue.JUMPED, Landing: GameCue.CAME_DOWN}
        self.kit.audio.play(cue for kind, cue in heard.items() if kind in map(type, self.events))

    def close(self) -> None:
        self.kit.sensors.send_raw(False)

    def draw(self, hud: Hud) -> None:
        kit, content = self.kit, overlays.content_box(hud)
        hud.panel(hud.box, theme.CONTROL, 0)
        overlays.header(hud, "Jump practice")
        kit.draw_source(hud, hud.box.inset(theme.MARGIN), 1, 0)
        self._draw_plot(hud, content.place(content.width, content.height - 232, down=0))
        choice, latest, history = content.place(content.width, 216, down=1).columns(3, 16)
        for box in (choice, latest, history):
            hud.panel(box, theme.INK)
        detector_option(self.controls, choice.inset(16)._replace(height=52), kit.sensors)
        words = DETECTORS.get(kit.sensors.detector, "This source's detector cannot be changed.")
        hud.paragraph(words, Box(choice.x + 20, choice.y + 84, choice.width - 40, 120), 21, theme.DIM_TEXT)
        self._draw_latest(hud, latest)
        self._draw_history(hud, history.inset(16))
        keys = (head_controls.KEYS if kit.puppet else {}) | (
            {"← →": "Detector"} if kit.sensors.detector else {}
        )
        overlays.key_hints(hud, keys | {"M": "Sound"} | overlays.WINDOW_KEYS)

    def _draw_plot(self, hud: Hud, box: Box) -> None:
        log = self.log
        hud.panel(box, theme.INK)
        title = f"ACCELERATION, THE LAST {SHOWN_SECONDS:g} SECONDS"
        hud.text(title, (box.x + 18, box.y + 24), 14, theme.DIM_TEXT, bold=True)
        area = Box(box.x + 60, box.y + 66, box.width - 84, box.height - 86)
        plot = Plot(hud, area, (log.now - SHOWN_SECONDS, log.now), (0, _TOP_G))
        plot.grid(range(_TOP_G + 1), " g")
        for level in _THRESHOLDS.get(self.kit.sensors.detector, ()):
            plot.line(plot.x_range, (level, level), theme.FAULT)
        for jump in log.jumps:
            end = jump.takeoff + (jump.flight or 0)
            if plot.x_range[0] < end:
                left, right = plot.points([jump.takeoff, end], [0, 0])[:, 0]
                hud.panel(Box(left, area.y, right - left, area.height), theme.faded(theme.WARNING, 0.16), 0)
                hud.panel(Box(left - 1, area.y, 2, area.height), theme.WARNING, 0)
                measured = f"{centimetres(jump.height)} · {_milliseconds(jump.flight)}"
                at = min(max((left + right) / 2, area.x + 70), area.right - 60), area.y - 13
                hud.centred(measured if jump.flight else "Jump", at, 16, theme.WARNING)
        if len(log.trace) > 1:
            plot.line(*np.array(log.trace).T)
        if words := self.kit.sitting.advice or (
            "" if log.trace else "No acceleration is arriving from this source"
        ):
            hud.text(words, area.centre, 28, theme.WARNING, align=CENTRE, limit=area.width)

    def _draw_latest(self, hud: Hud, box: Box) -> None:
        middle, jump = box.centre[0], self.log.jumps[-1] if self.log.jumps else None
        hud.text("LATEST JUMP", (box.x + 18, box.y + 26), 14, theme.DIM_TEXT, bold=True)
        if self.log.best_height:
            best = f"BEST {centimetres(self.log.best_height)}"
            hud.text(best, (box.right - 18, box.y + 26), 14, theme.DIM_TEXT, align=RIGHT, bold=True)
        height = centimetres(jump.height) if jump and jump.flight else "Jumped" if jump else "Jump!"
        hud.centred(height, (middle, box.y + 104), 88, theme.WARNING if jump else theme.TEXT)
        if jump and jump.flight:
            hud.text(f"{_milliseconds(jump.flight)} in the air", (middle, box.y + 178), 28, align=CENTRE)

    def _draw_history(self, hud: Hud, box: Box) -> None:
        lines = [("JUMP", "HEIGHT", "FLIGHT", "DELAY")] + [
            (
                f"{jump.number}  {spoken(jump.detector)}",
                centimetres(jump.height),
                _milliseconds(jump.flight),
                _milliseconds(jump.detected - jump.takeoff),
            )
            for jump in list(self.log.jumps)[: -_ROWS - 1 : -1]
        ]
        for number, (row, (name, *cells)) in enumerate(zip(box.rows(_ROWS + 1), lines, strict=False)):
            size, colour, y = 17 if number else 14, theme.TEXT if number else theme.DIM_TEXT, row.y + 10
            hud.text(name, (row.x + 2, y), size, colour, bold=not number)
            for back, cell in zip((164, 82, 2), cells, strict=True):
                hud.text(cell, (row.right - back, y), size, colour, align=RIGHT, bold=not number)
