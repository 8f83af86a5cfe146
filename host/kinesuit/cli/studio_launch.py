"""Opens the studio, for its own command and for the menu."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

import click

from kinesuit.sources.choice import Kind, SourceChoice

if TYPE_CHECKING:
    from kinesuit.clinic.player import Player
    from kinesuit.ui.screen import Screen
    from kinesuit.ui.window import Window


@contextmanager
def launch(
    window: "Window", source: SourceChoice, player: "Player | None" = None, file: Path | None = None
) -> Iterator["Screen"]:
    """It starts live, unless there is only a file to look at. Takes are files, and belong to no player."""
    from kinesuit.studio.document import Document
    from kinesuit.ui.screens.studio.screen import StudioScreen

    live = bool(source.name) or not file
    if not file and source.kind is Kind.BVH:
        file, live = source.path, False
    document = Document.open(file) if file else Document.blank()
    screen = StudioScreen(window, document, lambda: source.open(ready=True))
    try:
        if live:
            screen.workshop.feed = screen.workshop.open_source()
            screen.workshop.go_live()
        yield screen
    finally:
        screen.workshop.close()
        if screen.rescued:
            click.echo(f"The unsaved take was kept as {screen.rescued}", err=True)
