"""What every screen is built on."""

from arcade import key

from kinesuit.sources.feed import Feed
from kinesuit.ui.calibration import adapt_to_key
from kinesuit.ui.layer import Layer
from kinesuit.ui.widgets import Controls
from kinesuit.ui.window import Window


class Screen(Layer):
    def __init__(self, window: Window) -> None:
        self.window = window
        self.controls = Controls(window.hud)

    def on_key(self, symbol: int) -> None:
        if symbol == key.ESCAPE:
            self.window.back()


class LiveScreen(Screen):
    """A screen that follows a wearer. Its `update` advances the feed."""

    def __init__(self, window: Window, feed: Feed) -> None:
        super().__init__(window)
        self.feed = feed

    def on_key(self, symbol: int) -> None:
        if symbol == key.C:
            self.feed.source.calibrate()
        elif symbol == key.R:
            self.feed.source.recentre()
        elif not adapt_to_key(self.feed, symbol):
            super().on_key(symbol)
