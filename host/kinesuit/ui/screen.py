"""What every screen is built on."""

from typing import TYPE_CHECKING

from arcade import key

from kinesuit.sources.feed import Feed
from kinesuit.ui.render.camera import OrbitCamera
from kinesuit.ui.widgets.controls import Controls
from kinesuit.ui.widgets.hud import Hud

if TYPE_CHECKING:
    from kinesuit.ui.window import Window


class Screen:
    """Only the screen on top of the window's stack is updated and drawn."""

    camera: OrbitCamera | None = None
    """If there is one, the mouse and W, A, S, D, plus, minus and Home move it."""

    def __init__(self, window: "Window") -> None:
        self.window = window
        self.controls = Controls(window.hud)

    def update(self, elapsed: float) -> None:
        """`elapsed` is the real seconds since the last call, which can be many."""

    def draw(self, hud: Hud) -> None:
        """Draw the whole frame, from back to front. It can be called before the first `update`."""

    def on_key(self, symbol: int) -> None:
        """While a text field has the focus, only Esc arrives."""
        if symbol == key.ESCAPE:
            self.window.back()

    def may_close(self) -> bool:
        """Asked when the user closes the window. A screen that says no asks its own question."""
        return True

    def close(self) -> None:
        """Called once, when the screen leaves the stack or the window closes."""


class LiveScreen(Screen):
    """A screen that follows a wearer. After `update`, what is new is in `feed.update`."""

    def __init__(self, window: "Window", feed: Feed) -> None:
        super().__init__(window)
        self.feed = feed

    def update(self, elapsed: float) -> None:
        self.feed.advance(elapsed)

    def on_key(self, symbol: int) -> None:
        if symbol == key.C:
            self.feed.source.calibrate()
        elif symbol == key.R:
            self.feed.source.recentre()
        else:
            super().on_key(symbol)
