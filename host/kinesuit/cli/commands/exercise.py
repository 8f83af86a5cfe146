"""`kinesuit exercise`"""

import math
from pathlib import Path
from typing import TYPE_CHECKING

import click

from kinesuit.cli.options.clinic import EXISTING_FILE, NEW_FILE
from kinesuit.cli.options.source import source_options
from kinesuit.errors import KinesuitError
from kinesuit.sources.choice import SourceChoice

if TYPE_CHECKING:
    from kinesuit.coach.exercise import Exercise

_replace_option = click.option("--replace", is_flag=True, help="Replace an exercise of the same id.")


@click.group("exercise", short_help="List, make, check and share the coach's exercises.")
def command() -> None:
    """List, make, check and share the coach's exercises. An EXERCISE is an id, or a file."""


@command.command("list")
def list_all() -> None:
    """List the bundled exercises and your own."""
    from kinesuit.cli.terminal.exercise_text import print_catalogue
    from kinesuit.coach.exercise import library

    exercises, problems = library.listing()
    print_catalogue(exercises)
    for problem in problems:
        click.echo(f"Left out: {problem}", err=True)


@command.command()
@click.argument("exercise")
def show(exercise: str) -> None:
    """Print an exercise's milestones, key angles and levels."""
    from kinesuit.cli.terminal.exercise_text import print_details

    print_details(_find(exercise))


@command.command(short_help="Make an exercise from a recording, a BVH file or the suit.")
@click.argument("name")
@click.option(
    "--kind",
    type=click.Choice(["rehabilitation", "yoga", "tai-chi"], case_sensitive=False),
    default="rehabilitation",
    show_default=True,
)
@click.option("--from", "start", type=click.FloatRange(0), default=0, help="The first second to keep.")
@click.option("--to", "end", type=click.FloatRange(0), help="The last second to keep.")
@click.option("--repetition", type=click.IntRange(1), metavar="N", help="Keep only the Nth repetition found.")
@_replace_option
@source_options
def new(
    source: SourceChoice,
    name: str,
    kind: str,
    start: float,
    end: float | None,
    repetition: int | None,
    replace: bool,
) -> None:
    """Make an exercise called NAME, with its milestones and key angles suggested in a file that you can edit.

    A suit is recorded from the end of calibration, until Ctrl-C or --to.
    """
    from kinesuit.app.recording import record_take
    from kinesuit.cli.terminal import exercise_text
    from kinesuit.coach import authoring
    from kinesuit.coach.authoring import trimming
    from kinesuit.coach.exercise import Kind, library

    authoring.check_name(name)
    _check_unused(library.id_for(name), replace)  # now, and not after the take
    take = record_take(source.find(), end)
    motion = trimming.trim(take, start, math.inf if end is None else end)
    spans = trimming.find_repetitions(motion)
    if repetition:
        if repetition > len(spans):
            raise KinesuitError(
                f"Repetitions found: {len(spans)}. Choose one of those, or use --from and --to."
            )
        motion = trimming.trim(motion, *spans[repetition - 1])
    exercise = authoring.make_exercise(name, motion, kind=Kind(kind.replace("-", " ")))
    path = library.save(exercise, replace=replace)
    exercise_text.print_details(exercise)
    if len(spans) > 1 and not repetition:
        click.echo("\nThis motion holds several repetitions. To keep one, add --repetition N --replace.")
        exercise_text.print_repetitions([(start + first, start + last) for first, last in spans])
    click.echo(f"\nSaved as {exercise.id}. Edit it in {path}")


@command.command()
@click.argument("exercise_id", metavar="ID")
def copy(exercise_id: str) -> None:
    """Copy a bundled exercise to your folder, to edit. The copy stands in for it until it is removed."""
    from kinesuit.coach.exercise import library

    click.echo(f"Edit it in {library.copy_to_edit(exercise_id)}")


@command.command()
@click.argument("exercises", metavar="[EXERCISE]...", nargs=-1)
def check(exercises: tuple[str, ...]) -> None:
    """Check exercises for mistakes. With none named, check them all."""
    from kinesuit.coach.authoring.advice import advice_on
    from kinesuit.coach.exercise import library

    found, problems = ([], []) if exercises else library.listing()
    for wanted in exercises:
        try:
            found.append(_find(wanted))
        except KinesuitError as error:
            problems.append(str(error))
    for exercise in found:
        click.echo("\n  Note: ".join([f"{exercise.id}: ok", *advice_on(exercise)]))
    if problems:
        raise KinesuitError("\nError: ".join(problems))


@command.command()
@click.argument("file", type=EXISTING_FILE)
@_replace_option
def add(file: Path, replace: bool) -> None:
    """Add an .exercise or .toml file to your exercises."""
    from kinesuit.coach.exercise import library

    exercise = _read(file)
    _check_unused(exercise.id, replace)
    click.echo(f"Added {exercise.id}, in {library.save(exercise, replace=replace)}")


@command.command()
@click.argument("exercise")
@click.option("--out", type=NEW_FILE, metavar="FILE.exercise", help="[default: ID.exercise]")
def export(exercise: str, out: Path | None) -> None:
    """Write an exercise, with its motion and sounds, as one file to share."""
    from kinesuit.coach.exercise import packing

    if out and out.suffix.lower() != packing.SUFFIX:
        raise click.BadParameter(f"the name must end in {packing.SUFFIX}", param_hint="--out")
    found = _find(exercise)
    out = out or Path(found.id + packing.SUFFIX)
    packing.write(out, found)
    click.echo(f"Wrote {out}")


@command.command()
@click.argument("exercise_id", metavar="ID")
@click.option("--yes", is_flag=True, help="Do not ask first.")
def remove(exercise_id: str, yes: bool) -> None:
    """Delete one of your own exercises. Past results are kept."""
    from kinesuit.coach.exercise import library

    path = library.own_file(exercise_id)
    if yes or click.confirm(f"Delete {path}?", abort=True):
        library.remove(exercise_id)
        click.echo(f"Removed {path}")


def _check_unused(exercise_id: str, replace: bool) -> None:
    from kinesuit.coach.exercise import library

    try:
        library.check_unused(exercise_id)
    except KinesuitError as error:
        if not replace:
            raise KinesuitError(f"{error} To overwrite it, add --replace.") from None


def _find(wanted: str) -> "Exercise":
    from kinesuit.coach.exercise import library

    path = Path(wanted)
    return _read(path) if path.suffix[1:].isalpha() else library.load(wanted)


def _read(path: Path) -> "Exercise":
    from kinesuit.coach.exercise import file as exercise_file
    from kinesuit.coach.exercise import packing

    readers = {".toml": exercise_file.read, packing.SUFFIX: packing.read}
    if path.suffix.lower() not in readers:
        raise KinesuitError(
            f"{path} is not an .exercise or .toml file. "
            "To make an exercise from a motion, use `kinesuit exercise new NAME --source FILE`."
        )
    return readers[path.suffix.lower()](path)
