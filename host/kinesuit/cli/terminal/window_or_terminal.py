"""Opening the window, or else showing the wearer in text."""

from typing import TYPE_CHECKING

import click

from kinesuit.cli.options.screen import Ending, NoWindowError, open_window
from kinesuit.sources.choice import SourceChoice

if TYPE_CHECKING:
    from kinesuit.ui.window import Window


def window_or_terminal(source: SourceChoice, ending: Ending) -> "Window | None":
    """None once the mirror has run in the terminal instead."""
    try:
        return open_window(ending)
    except NoWindowError as error:
        if ending.screenshot:
            raise
        click.echo(f"Running in the terminal, because {error.reason}.", err=True)
    from kinesuit.cli.terminal.mirror import run_in_terminal

    with source.find(or_simulate=True).open() as motion:
        run_in_terminal(motion, ending.after)
    return None
