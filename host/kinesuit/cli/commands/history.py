"""`kinesuit history`"""

from datetime import date
from itertools import groupby
from pathlib import Path

import click

from kinesuit.cli.options import clinic as options
from kinesuit.cli.terminal.table import print_table


@click.group("history", short_help="Show a player's results, or carry them to a clinician.")
def command() -> None:
    """A player's results. `export` writes one file for the clinician, who adds it with `import`."""


command.add_command(options.import_command)


@command.command()
@click.argument("name")
@click.option("--from", "first", type=options.Day(), help="Leave out earlier days.")
@click.option("--each", is_flag=True, help="A row for each repetition, and not for each lesson.")
def show(name: str, first: date | None, each: bool) -> None:
    """List a player's lessons. The numbers are those that `kinesuit report` takes."""
    from statistics import fmean

    store, player = options.open_player(name)
    numbered = [
        (n, a) for n, a in enumerate(store.attempts.of(player), 1) if a.time.date() >= (first or date.min)
    ]
    rows = []
    for _, group in groupby(numbered, lambda n: n[0] if each else (n[1].lesson, n[1].exercise_id, n[1].side)):
        numbers, attempts = zip(*group, strict=True)
        start = attempts[0]
        marks = (fmean(getattr(a.score, mark) for a in attempts) for mark in ("form", "timing", "smoothness"))
        rows.append(
            (
                "-".join(map(str, sorted({numbers[0], numbers[-1]}))),
                f"{start.time:%Y-%m-%d %H:%M}",
                start.exercise_name,
                start.side or "",
                start.level_name,
                *(f"{mark:.0f}" for mark in marks),
                "simulated" if start.simulated else "",
            )
        )
    if rows:
        print_table(("No.", "When", "Exercise", "Side", "Level", "Form", "Timing", "Smooth", ""), rows)
    else:
        click.echo(f"{player.name} has no results{f' from {first} on' if first else ' yet'}.")


@command.command()
@click.argument("name")
@click.option("--out", type=options.NEW_FILE, help="The file to write.  [default: NAME-history.kinesuit]")
@click.option("--from", "first", type=options.Day(), help="Leave out repetitions before this day.")
def export(name: str, out: Path | None, first: date | None) -> None:
    """Write a player's results, motions and programmes to one file. It is not encrypted."""
    from kinesuit.clinic import exchange

    store, player = options.open_player(name)
    path = options.destination(store, player, out, f"history{exchange.SUFFIX}")
    with options.counting("Writing repetitions", None if first else store.attempts.count(player)) as advance:
        count = exchange.export_history(store, player, path, first or date.min, advance)
    click.echo(f"Wrote {options.counted(count, 'repetition')} to {path}")
    click.echo("The clinician adds it with `kinesuit history import FILE`.")


@command.command()
@click.argument("name")
@click.argument("number", type=int)
@click.option("--out", type=options.NEW_FILE, required=True, help="The BVH file to write.")
def motion(name: str, number: int, out: Path) -> None:
    """Write one repetition's motion as BVH. `show` gives the numbers."""
    from kinesuit.clinic.attempt import numbered
    from kinesuit.motion.humanoid import save_motion

    store, player = options.open_player(name)
    attempt = numbered(store.attempts.of(player), number)
    save_motion(options.destination(store, player, out, "motion.bvh"), store.attempts.motion(attempt))
    click.echo(f"Wrote {out}{', which is simulated' if attempt.simulated else ''}")
