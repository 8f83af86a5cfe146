"""The options, and adding a player."""

from collections.abc import Sequence
from functools import partial
from typing import TypeVar

from kinesuit.errors import KinesuitError
from kinesuit.snake.options import EYE_DISTANCES, LENSES, SCREEN_WIDTHS, Steering, Viewpoint
from kinesuit.sources.sensors import Sensors
from kinesuit.ui import overlays, theme
from kinesuit.ui.screens.snake import cards
from kinesuit.ui.screens.snake.kit import MenuPage, SnakeKit
from kinesuit.ui.widgets import CENTRE, Box, Controls, Hud

Value = TypeVar("Value", bound=str | int)

DETECTORS = {
    "push": "A sustained push, then free fall. It answers at take-off, and ignores squats.",
    "free-fall": "Any dip below 0.5 g. It answers at once, but to quick squats too, and gives no height.",
    "flight-time": "Two spikes over 1.8 g. It answers only on landing, and counts the push as flight.",
    "fused": "Two spikes over 1.8 g, with a dip below 0.5 g between them. It answers only on landing.",
}
STEERING_WORDS = {
    Steering.DESK: "Turn your head a little, and the snake keeps turning that way.",
    Steering.GAZE: "The snake goes where you look. Stand, and turn all the way round.",
}


def spoken(name: str) -> str:
    return name.replace("-", " ").capitalize()


def choose_among(controls: Controls, box: Box, label: str, values: Sequence[Value], value: Value) -> Value:
    words = [spoken(each) if isinstance(each, str) else f"{each} mm" for each in values]
    return values[controls.option(box, label, words, values.index(value))]


def detector_option(controls: Controls, box: Box, sensors: Sensors) -> None:
    """Drawn only where there is firmware to set."""
    if sensors.detector:
        chosen = choose_among(controls, box, "Jump detector", list(DETECTORS), sensors.detector)
        if chosen != sensors.detector:
            sensors.choose_detector(chosen)


class SettingsScreen(MenuPage):
    def __init__(self, kit: SnakeKit) -> None:
        super().__init__(kit)
        self._names = kit.scorebook.names()
        self._typed = self._problem = ""

    def draw(self, hud: Hud) -> None:
        kit, options, choose = self.kit, self.kit.options, partial(choose_among, self.controls)
        kit.draw_background(hud)
        room = cards.card(hud, hud.box.place(1080, 560, down=0.4), "Player and options")
        left, right = (column._replace(height=290).rows(5, 10) for column in room.columns(2, 24))
        self._draw_player(*left[:2])
        options.choose_view(choose(left[2], "View", list(Viewpoint), options.view))
        options.steering = choose(left[3], "Steering", list(Steering), options.steering)
        options.sound = choose(left[4], "Sound", ["off", "on"], "on" if options.sound else "off") == "on"
        options.eye_distance = choose(right[0], "Stereo: eye distance", EYE_DISTANCES, options.eye_distance)
        options.screen_width = choose(right[1], "Stereo: screen width", SCREEN_WIDTHS, options.screen_width)
        options.lens = choose(right[2], "Stereo: lenses", list(LENSES), options.lens)
        detector_option(self.controls, right[3], kit.sensors)
        about = DETECTORS.get(kit.sensors.detector, "")
        hud.paragraph(about, right[4].inset(2), theme.SMALL, theme.DIM_TEXT)
        words = Box(room.x, room.y + 310, room.width, 60)
        colour = theme.WARNING if self._problem else theme.DIM_TEXT
        hud.paragraph(self._problem or STEERING_WORDS[options.steering], words, colour=colour, align=CENTRE)
        overlays.key_hints(hud, {"↑ ↓": "Choose", "← →": "Change"} | overlays.WINDOW_KEYS)
        if self.controls.button(room.place(240, 52, down=1), "Back"):
            self.window.back()

    def _draw_player(self, choice: Box, field: Box) -> None:
        book, names = self.kit.scorebook, self._names
        name = names[
            self.controls.option(choice, "Player", names, names.index(book.name) if book.name in names else 0)
        ]
        self._typed, entered = self.controls.text_field(
            field, self._typed, "New player: type a name, then Enter"
        )
        if entered or name != book.name:
            try:
                book.choose(self._typed if entered else name)
                self._names, self._typed, self._problem = book.names(), "", ""
            except KinesuitError as error:
                self._problem = str(error)
