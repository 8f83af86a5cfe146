from pathlib import Path

import click

from kinesuit.cli.options.firmware import firmware_options
from kinesuit.link.settings import Settings


@click.command("replay")
@click.argument(
    "files", metavar="RAW...", nargs=-1, required=True, type=click.Path(True, dir_okay=False, path_type=Path)
)
@click.option("--out", required=True, type=click.Path(file_okay=False, path_type=Path), metavar="DIR")
@firmware_options
def command(files: tuple[Path, ...], out: Path, firmware: str, settings: Settings) -> None:
    """Feed raw recordings to the firmware and save what it sends.

    Each goes to a freshly started firmware, faster than real time. DIR/<name>/ gets stream.bin,
    orientation.csv and jumps.csv.
    """
    from kinesuit.cli.terminal.observer import TERMINAL
    from kinesuit.link.firmware.replay_files import replay_to_folder
    from kinesuit.link.recording import recording_name
    from kinesuit.link.recording.reader import read_recording
    from kinesuit.sources.kinds.recording import counted

    folders: dict[Path, Path] = {}
    for file in files:
        folder = out / recording_name(file)
        if folders.setdefault(folder, file) != file:
            raise click.UsageError(f"{folders[folder]} and {file} would both be written to {folder}.")
    for folder, file in folders.items():
        recording = read_recording(file)
        with TERMINAL.progress(file.name, len(recording)) as advance:
            orientations, jumps = replay_to_folder(counted(recording, advance), firmware, settings, folder)
        click.echo(f"{folder}: {orientations:,} orientations, {jumps} jump{'s' * (jumps != 1)}")
