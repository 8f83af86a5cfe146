"""What the commands about players share."""

import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import date, datetime
from pathlib import Path
from typing import TYPE_CHECKING

import click

from kinesuit.errors import KinesuitError

if TYPE_CHECKING:
    from kinesuit.clinic.store import Player, Store

NEW_FILE = click.Path(dir_okay=False, path_type=Path)
EXISTING_FILE = click.Path(exists=True, dir_okay=False, path_type=Path)
semicolons_option = click.option(
    "--semicolons", is_flag=True, help="Write CSV for a spreadsheet that uses decimal commas."
)


class Day(click.ParamType):  # type: ignore[type-arg]
    """Only year-month-day, since 01/02 is a different day in different countries."""

    name = "YYYY-MM-DD"

    def convert(self, value: object, param: click.Parameter | None, ctx: click.Context | None) -> date:
        if not re.fullmatch(r"2[01]\d\d-\d\d?-\d\d?", str(value)):
            self.fail(f"{value!r} is not written as year-month-day, such as {date.today()}.", param, ctx)
        day: datetime = click.DateTime(["%Y-%m-%d"]).convert(str(value), param, ctx)
        return day.date()


def open_player(name: str) -> tuple["Store", "Player"]:
    from kinesuit.clinic.store import Store

    store = Store()
    return store, store.players.named(name)


def destination(store: "Store", player: "Player", out: Path | None, ending: str) -> Path:
    """`out`, or a file here that is named after the player. Its suffix keeps it off files of other kinds."""
    from kinesuit.coach.exercise.library import id_for

    kind, suffix = Path(ending).stem, Path(ending).suffix
    if out and out.suffix.lower() != suffix:
        raise KinesuitError(f"{out} must end in {suffix}, which is what this command writes.")
    stems = {other: id_for(f"{other.name[:30]} {kind}") for other in store.players.all()}
    # "Ana B" and "Ana-B" must not be sent each other's file.
    shared = list(stems.values()).count(stems[player]) > 1
    return out or Path(f"{stems[player]}{f'-{player.id[:6]}' if shared else ''}{suffix}")


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


@contextmanager
def counting(title: str, total: int | None = None) -> Iterator[Callable[[], None]]:
    """Yields a function to call for each repetition. The count shows only on a terminal."""
    from rich.console import Console
    from rich.progress import BarColumn, MofNCompleteColumn, Progress

    console = Console(stderr=True)
    columns = (title, BarColumn(), MofNCompleteColumn())
    with Progress(*columns, console=console, transient=True, disable=not console.is_terminal) as progress:
        task = progress.add_task(title, total=total)
        yield lambda: progress.advance(task)


@click.command("import", short_help="Add a file that someone sent you.")
@click.argument("file", type=EXISTING_FILE)
@click.option("--as", "name", metavar="NAME", help="Whose it is here, if the name differs or is taken.")
def import_command(file: Path, name: str | None) -> None:
    """Add FILE, an exported history or programme. Importing it again changes nothing."""
    from kinesuit.clinic.exchange import import_file
    from kinesuit.clinic.store import Store

    with counting("Reading repetitions") as advance:
        added = import_file(Store(), file, name, advance)
    news = [(added.attempts, "new repetition"), (added.programmes, "new programme revision")]
    what = " and ".join(counted(*pair) for pair in news if pair[0]) or "nothing new"
    click.echo(f"Imported {added.player.name}'s {added.kind}: {what}.")
    if added.outdated:
        click.echo(
            "A later revision is already here, and takes its place. See `kinesuit programme show NAME`."
        )
