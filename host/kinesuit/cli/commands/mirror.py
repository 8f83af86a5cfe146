import click

from kinesuit.cli.options.screen import Ending, launch, screen_options, window_or_terminal
from kinesuit.cli.options.source import source_options
from kinesuit.sources.choice import SourceChoice


@click.command("mirror")
@source_options
@screen_options
def command(source: SourceChoice, ending: Ending) -> None:
    """See yourself move, and hold the postures shown.

    With no display, it runs in the terminal.
    """
    # The window comes first: it is slow to open, and a live source does not wait.
    if window := window_or_terminal(source, ending):
        launch("mirror", window, ending, source)
