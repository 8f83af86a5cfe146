"""`kinesuit coach`."""

import click

from kinesuit.cli.coach_launch import Request, launch
from kinesuit.cli.options.screen import Ending, open_window, run_screen, screen_options
from kinesuit.cli.options.source import source_options
from kinesuit.sources.choice import SourceChoice

_COUNT = click.IntRange(1, 100)


@click.command("coach")
@click.option("--player", metavar="NAME", help="Whose programme and results.  [default: Guest]")
@click.option("--exercise", metavar="NAME", help="Start this lesson at once.")
@click.option("--level", metavar="NAME", help="[default: the one that your results suggest]")
@click.option("--side", type=click.Choice(["left", "right", "both"], case_sensitive=False))
@click.option("--sets", type=_COUNT, metavar="N")
@click.option("--repetitions", type=_COUNT, metavar="N", help="In each set, on each side.")
@click.option("--no-watch", is_flag=True, help="Leave out the expert's demonstration. --screenshot does too.")
@source_options
@screen_options
def command(
    source: SourceChoice,
    ending: Ending,
    player: str | None,
    exercise: str | None,
    level: str | None,
    side: str | None,
    sets: int | None,
    repetitions: int | None,
    no_watch: bool,
) -> None:
    """Take a lesson in yoga, tai chi or a rehabilitation exercise.

    It opens on the list of exercises. Any option about the lesson, or --after, starts one at once.
    Kinesuit is not a medical device, and no clinician made its exercises.
    """
    from kinesuit.clinic.store import Store

    account = Store().players.named(player) if player else None
    request = Request(exercise, level, side, sets, repetitions, watch=not (no_watch or ending.screenshot))
    at_once = request != Request() or ending.after is not None
    with launch(open_window(ending), source, account, request if at_once else None) as screen:
        run_screen(screen, ending)
