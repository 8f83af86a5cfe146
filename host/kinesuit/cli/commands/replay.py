from pathlib import Path

import click

from kinesuit import app
from kinesuit.cli.options.firmware import firmware_options
from kinesuit.cli.options.values import FOLDER
from kinesuit.cli.terminal.observer import TERMINAL
from kinesuit.formats.words import counted
from kinesuit.link.settings import Settings


@click.command("replay")
@click.argument(
    "files", metavar="RAW...", nargs=-1, required=True, type=click.Path(exists=True, path_type=Path)
)
@click.option("--out", required=True, type=FOLDER, metavar="DIR")
@firmware_options
def command(files: tuple[Path, ...], out: Path, firmware: str, settings: Settings) -> None:
    """Feed raw recordings to the firmware and save what it sends.

    Each goes to a freshly started firmware, faster than real time. DIR/<name>/ gets stream.bin,
    orientation.csv and jumps.csv. RAW may also be the file, folder or zip that a device or app saved.
    """
    for folder, orientations, jumps in app.converting.replay(files, out, firmware, settings, TERMINAL):
        click.echo(f"{folder}: {orientations:,} orientations, {counted(jumps, 'jump')}")
