"""The code that a phone scans, and the phones that have joined."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace

import segno

from kinesuit.link.phones.phone_link import PhoneLink
from kinesuit.observer import NOBODY
from kinesuit.sources.choice import SourceChoice
from kinesuit.sources.kinds.phones import STEPS, Phones
from kinesuit.ui import overlays, theme
from kinesuit.ui.screen import Screen
from kinesuit.ui.widgets import Box, Hud
from kinesuit.ui.window import Window

_QUIET_ZONE = 4


class PhoneScreen(Screen):
    def __init__(self, window: Window, link: PhoneLink) -> None:
        super().__init__(window)
        self.link, self._code = link, segno.make_qr(link.url).matrix

    def draw(self, hud: Hud) -> None:
        hud.panel(hud.box, theme.INK, 0)
        page = hud.box.place(1140, 580, down=0.4)
        hud.text("Play with a phone", (page.x, page.y + 24), theme.TITLE, bold=True)
        self._draw_code(hud, page.place(450, 450, 0, 1))
        words = page.place(650, 450, 1, 1)
        steps = "\n\n".join(f"{number}. {step}" for number, step in enumerate(STEPS, 1))
        hud.paragraph(steps, words._replace(height=290), 22)
        worn = ", ".join(segment.replace("_", " ") for segment in self.link.sending())
        news = f"Joined: {worn}. Add more phones, or go on." if worn else "Waiting for a phone…"
        hud.paragraph(
            news, words._replace(y=words.y + 300, height=84), 22, theme.GOOD if worn else theme.WARNING
        )
        overlays.key_hints(hud, overlays.WINDOW_KEYS)
        if self.controls.button(words.place(280, 56, 0, 1), "Choose a game"):
            self.window.back()

    def _draw_code(self, hud: Hud, box: Box) -> None:
        side = box.width / (len(self._code) + 2 * _QUIET_ZONE)
        hud.panel(box, theme.TEXT, 0)
        for y, row in enumerate(self._code, _QUIET_ZONE):
            for x, dark in enumerate(row, _QUIET_ZONE):
                if dark:
                    hud.panel(Box(box.x + x * side, box.y + y * side, side + 0.5, side + 0.5), theme.INK, 0)


@contextmanager
def launch(window: Window, source: SourceChoice) -> Iterator[PhoneScreen]:
    with Phones(replace(source, observer=NOBODY), source.name or "phone").open_link() as link:
        yield PhoneScreen(window, link)
