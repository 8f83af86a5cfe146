"""`kinesuit menu`, which bare `kinesuit` runs."""

import click

from kinesuit.cli.options.screen import Ending, run_screen, screen_options, window_or_terminal
from kinesuit.cli.options.source import source_options
from kinesuit.sources.choice import SourceChoice


@click.command("menu")
@source_options
@screen_options
def command(source: SourceChoice, ending: Ending) -> None:
    """Choose a player and a game. Bare `kinesuit` does this.

    With no display, the mirror runs in the terminal.
    """
    if window := window_or_terminal(source, ending):
        from kinesuit.ui.screens.menu import open_menu

        run_screen(open_menu(window, source), ending)
