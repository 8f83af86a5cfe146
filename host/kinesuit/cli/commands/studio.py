from pathlib import Path

import click

from kinesuit.cli.options.screen import Ending, launch, open_window, screen_options
from kinesuit.cli.options.source import source_options
from kinesuit.cli.options.values import EXISTING_FILE
from kinesuit.sources.choice import SourceChoice


@click.command("studio")
@click.argument("file", required=False, type=EXISTING_FILE)
@source_options
@screen_options
def command(file: Path | None, source: SourceChoice, ending: Ending) -> None:
    """View, record and edit the motion of any skeleton.

    FILE is a BVH file. With --source as well, the source moves that file's skeleton.
    """
    launch("studio.screen", open_window(ending), ending, source, file)
