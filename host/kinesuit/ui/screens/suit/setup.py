"""Setting the suit up: choosing the steps, and being talked through them."""

from collections.abc import Iterator
from contextlib import contextmanager

from kinesuit.app.fitting import SetupRun
from kinesuit.formats.words import counted
from kinesuit.link.segments import Segment
from kinesuit.sources.choice import SourceChoice
from kinesuit.ui import overlays, theme
from kinesuit.ui.screen import Screen
from kinesuit.ui.widgets import Box, Hud
from kinesuit.ui.window import Window

_KEYS = {"↑ ↓": "Move", "Enter": "Choose", "Esc": "Back"}
_CHOICES = (
    (
        "Everything",
        "All four steps below, for a new suit",
        ("gyro", "accelerometer", "magnetometer", "place"),
    ),
    ("Place the sensors", "Shake each limb in turn. This is all that playing needs.", ("place",)),
    ("Gyros", "Lay the sensors on a table. Do this if the figure twists.", ("gyro",)),
    ("Accelerometers", "Rest the sensors on each side of a box", ("accelerometer",)),
    ("Magnetometers", "Turn the sensors slowly every way up", ("magnetometer",)),
)
_EARLIER_LINES = 3


class SetupScreen(Screen):
    def __init__(self, window: Window, source: SourceChoice) -> None:
        super().__init__(window)
        self._source = source

    def draw(self, hud: Hud) -> None:
        overlays.empty_stage(self.window)
        rows = overlays.content_box(hud).place(720, 520).rows(len(_CHOICES), 12)
        for row, (name, detail, steps) in zip(rows, _CHOICES, strict=True):
            if self.controls.card(row, name, detail):
                self.window.open(StepsScreen(self.window, SetupRun(self._source, steps)))
        overlays.header(hud, "Set up the suit")
        overlays.key_hints(hud, _KEYS)


class StepsScreen(Screen):
    """Large enough to read while wearing the suit."""

    def __init__(self, window: Window, run: SetupRun) -> None:
        super().__init__(window)
        self.run = run

    def close(self) -> None:
        self.run.stop()

    def draw(self, hud: Hud) -> None:
        overlays.empty_stage(self.window)
        card = overlays.content_box(hud).place(1000, 570)
        hud.panel(card, theme.INK, 24)
        form, run = card.inset(36), self.run
        button = form.place(260, 56, 1, 1)
        if run.waiting and (chosen := run.segments) is not None:
            self._draw_segments(hud, form, button, chosen)
        elif run.finished:
            title, colour = ("Set-up stopped", theme.WARNING) if run.problem else ("Done", theme.GOOD)
            self._draw_words(hud, form, run.lines, title, colour)
            hud.paragraph(run.problem, Box(form.x, form.y + 180, form.width, 250))
            if self.controls.button(button, "Back"):
                self.window.back()
        else:
            *earlier, latest = run.lines
            self._draw_words(hud, form, earlier, latest, theme.TEXT)
            if progress := run.progress:
                hud.text(progress[1], (form.x, form.bottom - 48), limit=form.width)
                hud.bar(form.place(form.width, 18, down=1), progress[0])
            elif run.waiting and self.controls.button(button, "Ready"):
                run.go_on()
        overlays.header(hud, "Set up the suit")
        overlays.key_hints(hud, _KEYS if run.finished else _KEYS | {"Esc": "Stop"})

    def _draw_words(self, hud: Hud, form: Box, earlier: list[str], latest: str, colour: theme.Colour) -> None:
        rows = form.place(form.width, 84, down=0).rows(_EARLIER_LINES)
        for row, line in zip(rows, earlier[-_EARLIER_LINES:], strict=False):
            hud.text(line, (row.x, row.centre[1]), 19, theme.DIM_TEXT, limit=row.width)
        hud.paragraph(latest, Box(form.x, form.y + 100, form.width, 320), theme.TITLE, colour, bold=True)

    def _draw_segments(self, hud: Hud, form: Box, button: Box, chosen: set[Segment]) -> None:
        sensors = self.run.sensors
        hud.text(
            f"Where will the {counted(sensors, 'sensor')} be worn?", (form.x, form.y + 20), 36, bold=True
        )
        fits = 0 < len(chosen) <= sensors
        if self.controls.button(button, "Go on") and fits:
            self.run.go_on()
            self.controls.focus = 0
            return
        note = (
            f"{len(chosen)} chosen" if fits else f"Choose {'one' if sensors == 1 else f'from 1 to {sensors}'}"
        )
        hud.text(note, (form.x, button.centre[1]), colour=theme.DIM_TEXT if fits else theme.WARNING)
        rows = Box(form.x, form.y + 70, form.width, 340).rows(5, 10)
        for box, segment in zip((box for row in rows for box in row.columns(3, 10)), Segment, strict=True):
            if self.controls.button(box, segment.label.capitalize()):
                chosen ^= {segment}
            mark = box.x + 24, box.centre[1]
            hud.disc(mark, 11, theme.INK)
            if segment in chosen:
                hud.disc(mark, 7, theme.GOOD)


@contextmanager
def launch(window: Window, source: SourceChoice) -> Iterator[SetupScreen]:
    yield SetupScreen(window, source)
