from datetime import date
from pathlib import Path
from statistics import fmean

import click

from kinesuit import app
from kinesuit.cli.options import clinic as options
from kinesuit.cli.options.values import NEW_FILE, Day
from kinesuit.cli.terminal.observer import TERMINAL
from kinesuit.cli.terminal.table import print_table
from kinesuit.formats.words import counted


@click.group("history", short_help="Show a player's results, or carry them to a clinician.")
def command() -> None:
    """A player's results. `export` writes one file for the clinician, who adds it with `import`."""


command.add_command(options.import_command)


@command.command()
@click.argument("name")
@click.option("--from", "first", type=Day(), help="Leave out earlier days.")
@click.option("--each", is_flag=True, help="A row for each repetition, and not for each lesson.")
def show(name: str, first: date | None, each: bool) -> None:
    """List a player's lessons. The numbers are those that `kinesuit report` takes."""
    account, rows = app.players.named(name), []
    for group in account.history(first, each):
        start, scores = group[min(group)], [attempt.score for attempt in group.values()]
        numbers = "-".join(map(str, sorted({min(group), max(group)})))
        what = f"{start.time:%Y-%m-%d %H:%M}", start.exercise_name, start.side or "", start.level_name
        marks = (fmean(getattr(score, mark) for score in scores) for mark in ("form", "timing", "smoothness"))
        rows.append((numbers, *what, *(f"{mark:.0f}" for mark in marks), "simulated" * start.simulated))
    if rows:
        print_table(("No.", "When", "Exercise", "Side", "Level", "Form", "Timing", "Smooth", ""), rows)
    else:
        click.echo(f"{account.name} has no results{f' from {first} on' if first else ' yet'}.")


@command.command()
@click.argument("name")
@click.option("--out", type=NEW_FILE, help="The file to write.  [default: NAME-history.kinesuit]")
@click.option("--from", "first", type=Day(), help="Leave out repetitions before this day.")
@click.option("--unencrypted", is_flag=True, help="Let any computer import it, such as your own new one.")
def export(name: str, out: Path | None, first: date | None, unencrypted: bool) -> None:
    """Write a player's results, motions and programmes to one signed file, encrypted for their clinic."""
    file = app.players.named(name).export_history(out, first, TERMINAL, not unencrypted)
    click.echo(f"Wrote {counted(file.count, 'repetition')} to {file.path}\nSigned with the key {file.code}")
    if file.readers:
        click.echo(f"Encrypted for the clinic's key {' and '.join(file.readers)}")
    elif unencrypted:
        click.echo("It is NOT encrypted.")
    else:
        click.echo(
            "It is NOT encrypted, since no clinic's key is here yet. Before you email it, import a file from "
            "the clinician's `kinesuit programme export`, and export again."
        )
    click.echo("The clinician adds it with `kinesuit history import FILE`.")


@command.command()
@click.argument("name")
@click.argument("number", type=int)
@click.option("--out", type=NEW_FILE, required=True, help="The BVH file to write.")
def motion(name: str, number: int, out: Path) -> None:
    """Write one repetition's motion as BVH. `show` gives the numbers."""
    attempt = app.players.named(name).export_motion(number, out)
    click.echo(f"Wrote {out}{', which is simulated' if attempt.simulated else ''}")
