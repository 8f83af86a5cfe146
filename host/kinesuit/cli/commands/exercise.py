from pathlib import Path
from typing import Any

import click

from kinesuit import app
from kinesuit.cli.options.source import source_options
from kinesuit.cli.options.values import EXISTING_FILE, NEW_FILE, check_suffix, one_of
from kinesuit.errors import KinesuitError
from kinesuit.sources.choice import SourceChoice

_replace_option = click.option("--replace", is_flag=True, help="Replace an exercise of the same id.")


@click.group("exercise", short_help="List, make, check and share the coach's exercises.")
def command() -> None:
    """List, make, check and share the coach's exercises. An EXERCISE is an id, or a file."""


@command.command("list")
def list_all() -> None:
    """List the bundled exercises and your own."""
    from kinesuit.cli.terminal.exercise_text import print_catalogue

    exercises, problems = app.exercises.listing()
    print_catalogue(exercises)
    for problem in problems:
        click.echo(f"Left out: {problem}", err=True)


@command.command()
@click.argument("exercise")
def show(exercise: str) -> None:
    """Print an exercise's milestones, key angles and levels."""
    from kinesuit.cli.terminal.exercise_text import print_details

    print_details(app.exercises.find(exercise))


@command.command(short_help="Make an exercise from a recording, a BVH file or the suit.")
@click.argument("name")
@click.option(
    "--kind", type=one_of("rehabilitation", "yoga", "tai-chi"), default="rehabilitation", show_default=True
)
@click.option("--from", "start", type=click.FloatRange(0), default=0, help="The first second to keep.")
@click.option("--to", "end", type=click.FloatRange(0), help="The last second to keep.")
@click.option("--repetition", type=click.IntRange(1), metavar="N", help="Keep only the Nth repetition found.")
@_replace_option
@source_options
def new(source: SourceChoice, **options: Any) -> None:
    """Make an exercise called NAME, with its milestones and key angles suggested in a file that you can edit.

    A suit is recorded from the end of calibration, until Ctrl-C or --to.
    """
    from kinesuit.cli.terminal.exercise_text import print_details, print_repetitions

    exercise, path, repetitions = app.exercises.new(source.find(), **options)
    print_details(exercise)
    if repetitions:
        click.echo("\nThis motion holds several repetitions. To keep one, add --repetition N --replace.")
        print_repetitions(repetitions)
    click.echo(f"\nSaved as {exercise.id}. Edit it in {path}")


@command.command()
@click.argument("exercise_id", metavar="ID")
def copy(exercise_id: str) -> None:
    """Copy a bundled exercise to your folder, to edit. The copy stands in for it until it is removed."""

    click.echo(f"Edit it in {app.exercises.copy_to_edit(exercise_id)}")


@command.command()
@click.argument("exercises", metavar="[EXERCISE]...", nargs=-1)
def check(exercises: tuple[str, ...]) -> None:
    """Check exercises for mistakes. With none named, check them all."""
    found, problems = app.exercises.check(exercises)
    for exercise, advice in found:
        click.echo("\n  Note: ".join([f"{exercise.id}: ok", *advice]))
    if problems:
        raise KinesuitError("\nError: ".join(problems))


@command.command()
@click.argument("file", type=EXISTING_FILE)
@_replace_option
def add(file: Path, replace: bool) -> None:
    """Add an .exercise or .toml file to your exercises."""
    exercise, path = app.exercises.add(file, replace)
    click.echo(f"Added {exercise.id}, in {path}")


@command.command()
@click.argument("exercise")
@click.option("--out", type=NEW_FILE, metavar="FILE.exercise", help="[default: ID.exercise]")
def export(exercise: str, out: Path | None) -> None:
    """Write an exercise, with its motion and sounds, as one file to share."""
    check_suffix(out, "--out", ".exercise")
    click.echo(f"Wrote {app.exercises.export(exercise, out)}")


@command.command()
@click.argument("exercise_id", metavar="ID")
@click.option("--yes", is_flag=True, help="Do not ask first.")
def remove(exercise_id: str, yes: bool) -> None:
    """Delete one of your own exercises. Past results are kept."""

    path = app.exercises.own_file(exercise_id)
    if yes or click.confirm(f"Delete {path}?", abort=True):
        app.exercises.remove(exercise_id)
        click.echo(f"Removed {path}")
