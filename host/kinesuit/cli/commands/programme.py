"""`kinesuit programme`"""

from collections.abc import Callable
from datetime import date
from pathlib import Path
from typing import Any, TypeVar

import click

from kinesuit.cli.options import clinic as options
from kinesuit.cli.terminal.table import print_table

_Function = TypeVar("_Function", bound=Callable[..., None])


def _revision_options(function: _Function) -> _Function:
    for option in (
        click.option("--message", help="A note to the player about the whole programme."),
        click.option("--clinician", help="Who prescribes it."),
        click.option("--ends", type=options.Day(), help="The programme's last day."),
        click.option("--starts", type=options.Day(), help="Its first day.  [default: today, or as planned]"),
    ):
        function = option(function)
    return function


@click.group("programme", short_help="Prescribe and revise a player's exercises.")
def command() -> None:
    """A player's prescribed exercises. Each change is a new revision, and leaves past results as they were.

    Kinesuit is not a medical device, and no clinician made its bundled exercises.
    """


command.add_command(options.import_command)


@command.command()
@click.argument("name")
@click.option("--all", "every", is_flag=True, help="Show earlier revisions too.")
def show(name: str, every: bool) -> None:
    """Show a player's programme, and what is left to do today."""
    from kinesuit.cli.programme_desk import ProgrammeDesk

    ProgrammeDesk(name).show(every)


@command.command()
@click.argument("name")
@click.argument("exercise")
@click.option("--side", default="", help="left, right or both.  [default: both]")
@click.option("--sets", default="", metavar="N")
@click.option("--repetitions", "--reps", default="", metavar="N", help="In each set.")
@click.option("--days", default="", help='Such as "Mon Wed Fri" or weekdays.  [default: daily]')
@click.option("--level", default="", help="One of the exercise's, such as Gentle.")
@click.option("--tolerance", multiple=True, help='Such as "thigh turn 8". It can be repeated.')
@click.option("--range", "ranges", multiple=True, help='Such as "right knee bend up to 70". So can this.')
@click.option("--note", default="", help="A note to the player about this exercise.")
@_revision_options
def add(name: str, tolerance: tuple[str, ...], ranges: tuple[str, ...], **given: Any) -> None:
    """Prescribe an exercise. If it is prescribed already, only what you give here changes.

    To lift its tolerances, ranges or note, give that option the word none.
    """
    from kinesuit.cli.programme_desk import ProgrammeDesk

    terms = {key: given.pop(key) for key in ("starts", "ends", "clinician", "message")}
    desk = ProgrammeDesk(name)
    desk.issue(
        desk.with_row(given | {"tolerances": ";".join(tolerance), "allowed range": ";".join(ranges)}), **terms
    )


@command.command()
@click.argument("name")
@click.argument("exercise")
@click.option("--side", default="", help="left, right or both.  [default: both]")
@_revision_options
def remove(name: str, exercise: str, side: str, **terms: Any) -> None:
    """Take an exercise out of the programme."""
    from kinesuit.cli.programme_desk import ProgrammeDesk

    desk = ProgrammeDesk(name)
    desk.issue(desk.without(exercise, side), **terms)


@command.command()
@click.argument("name")
def stop(name: str) -> None:
    """Prescribe nothing from today on."""
    from kinesuit.cli.programme_desk import ProgrammeDesk

    ProgrammeDesk(name).issue([], starts=date.today())


@command.command("sheet")
@click.argument("name")
@click.option("--out", type=options.NEW_FILE, help="The file to write.  [default: NAME-programme.csv]")
@click.option("--replace", is_flag=True, help="Overwrite the file if it exists.")
@options.semicolons_option
def write_sheet(name: str, out: Path | None, replace: bool, semicolons: bool) -> None:
    """Write the programme, or an example, as a spreadsheet."""
    from kinesuit.cli.programme_desk import ProgrammeDesk

    ProgrammeDesk(name).write_sheet(out, replace, semicolons)


@command.command()
@click.argument("name")
@click.argument("file", type=options.EXISTING_FILE)
@_revision_options
def load(name: str, file: Path, **terms: Any) -> None:
    """Make FILE, a CSV spreadsheet, the whole programme."""
    from kinesuit.cli.programme_desk import ProgrammeDesk
    from kinesuit.clinic import sheet

    desk = ProgrammeDesk(name)
    desk.issue(sheet.read(file, desk.exercises, lambda text: click.echo(text, err=True)), **terms)


@command.command()
@click.argument("name")
@click.option("--out", type=options.NEW_FILE, help="The file to write.  [default: NAME-programme.kinesuit]")
def export(name: str, out: Path | None) -> None:
    """Write the programme and its exercises to one file."""
    from kinesuit.clinic import exchange

    store, player = options.open_player(name)
    path = options.destination(store, player, out, f"programme{exchange.SUFFIX}")
    exchange.export_programme(store, player, path)
    click.echo(f"Wrote {path}\nThe player adds it with `kinesuit programme import FILE`.")


@command.command()
def angles() -> None:
    """List the angles that tolerances and ranges can name."""
    from kinesuit.motion.angles import ANGLES

    rows = [
        (
            angle.label.removeprefix("left "),
            name.removeprefix("left_").replace("_", " "),
            name.startswith("left_"),
        )
        for name, angle in ANGLES.items()
        if not name.startswith("right_")
    ]
    print_table(("Angle", "Or", "Sides"), [(*names, "left, right" * paired) for *names, paired in rows])
