"""What the commands about players share."""

import sys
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
@click.option("--yes", is_flag=True, help="Do not ask before merging with the player that --as names.")
@click.option("--trust", default="", metavar="KEY", help="Accept this new key, once you have checked it.")
@click.option("--instead-of", default="", metavar="KEY", help="The clinic's key that it replaces.")
def import_command(file: Path, name: str | None, yes: bool, trust: str, instead_of: str) -> None:
    """Add FILE, an exported history or programme. Importing it again changes nothing."""

    def before_merging(what: str) -> None:
        click.echo(what)
        if not yes and sys.stdin.isatty():
            click.confirm("Merge them?", abort=True)

    from kinesuit.clinic.exchange import Consent

    added, notes = app.players.import_file(file, name, TERMINAL, Consent(trust, instead_of), before_merging)
    news = [(added.attempts, "new repetition"), (added.programmes, "new programme revision")]
    what = " and ".join(counted(*pair) for pair in news if pair[0]) or "nothing new"
    click.echo(f"Imported {added.player.name}'s {added.kind}: {what}.")
    for note in notes:
        click.echo(note)
