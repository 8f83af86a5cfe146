"""What the commands about players share."""

from pathlib import Path

import click

from kinesuit import app
from kinesuit.cli.options.values import EXISTING_FILE
from kinesuit.cli.terminal.observer import TERMINAL
from kinesuit.formats.words import counted

semicolons_option = click.option(
    "--semicolons", is_flag=True, help="Write CSV for a spreadsheet that uses decimal commas."
)


@click.command("import", short_help="Add a file that someone sent you.")
@click.argument("file", type=EXISTING_FILE)
@click.option("--as", "name", metavar="NAME", help="Whose it is here, if the name differs or is taken.")
def import_command(file: Path, name: str | None) -> None:
    """Add FILE, an exported history or programme. Importing it again changes nothing."""
    added = app.players.import_file(file, name, TERMINAL)
    news = [(added.attempts, "new repetition"), (added.programmes, "new programme revision")]
    what = " and ".join(counted(*pair) for pair in news if pair[0]) or "nothing new"
    click.echo(f"Imported {added.player.name}'s {added.kind}: {what}.")
    if added.outdated:
        click.echo(
            "A later revision is already here, and takes its place. See `kinesuit programme show NAME`."
        )
