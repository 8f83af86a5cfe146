"""Opens the mirror, for its command and for the menu."""

from collections.abc import Iterator
from contextlib import contextmanager

from kinesuit.sources.choice import SourceChoice
from kinesuit.sources.feed import Feed
from kinesuit.ui.screen import Screen
from kinesuit.ui.screens.mirror import MirrorScreen
from kinesuit.ui.window import Window


@contextmanager
def launch(window: Window, source: SourceChoice) -> Iterator[Screen]:
    with source.open(ready=True) as motion:
        yield MirrorScreen(window, Feed(motion))
