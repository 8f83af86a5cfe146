import json
from dataclasses import asdict
from typing import TYPE_CHECKING, Any

import click

from kinesuit import app
from kinesuit.cli.options.screen import Ending, open_window, run_screen, screen_options
from kinesuit.cli.options.source import source_options
from kinesuit.errors import KinesuitError
from kinesuit.sources.choice import SourceChoice

if TYPE_CHECKING:
    from kinesuit.app.lessons import Record

_COUNT = click.IntRange(1, 100)


@click.command("coach")
@click.option("--player", metavar="NAME", help="Whose programme, limits and results.")
@click.option("--exercise", metavar="NAME", help="Start this lesson at once.")
@click.option("--level", metavar="NAME", help="[default: the one that your results suggest]")
@click.option("--side", type=click.Choice(["left", "right", "both"], case_sensitive=False))
@click.option("--sets", type=_COUNT, metavar="N")
@click.option("--repetitions", type=_COUNT, metavar="N", help="In each set, on each side.")
@click.option("--no-watch", is_flag=True, help="Leave out the expert's demonstration. --screenshot does too.")
@click.option(
    "--json", "as_json", is_flag=True, help="Take the lesson with no window, and print its results."
)
@source_options
@screen_options
def command(
    source: SourceChoice, ending: Ending, player: str | None, no_watch: bool, as_json: bool, **wanted: Any
) -> None:
    """Take a lesson in yoga, tai chi or a rehabilitation exercise.

    It opens on the list of exercises. Any option about the lesson, or --after, starts one at once.
    Kinesuit is not a medical device, and no clinician made its exercises.
    """
    account = app.lessons.player_named(player)
    request = app.lessons.Request(**wanted, watch=not (no_watch or ending.screenshot))
    if as_json:
        if ending != Ending():
            raise click.UsageError(
                "--json has no window, so leave out --after, --screenshot and --character."
            )
        record = app.lessons.take_unseen(source, account, request)
        click.echo(json.dumps(_results(record), indent=2))
        if record.problem:
            raise KinesuitError(record.problem)
        return
    window, at_once = open_window(ending), request != app.lessons.Request() or ending.after is not None
    from kinesuit.ui.screens.coach.picker import launch

    with launch(window, source, account, request if at_once else None) as screen:
        run_screen(screen, ending)


def _results(record: "Record") -> dict[str, object]:
    repetitions = [
        {"set": r.set_number, "side": r.exercise.side, "start": round(r.start, 2)}
        | {"end": round(r.start + r.motion.duration, 2), "score": r.score.form, **r.score.to_data()}
        for r in record.repetitions
    ]
    about = {"player": record.pupil.name, "exercise": record.note.exercise_id}
    return about | {"simulated": record.pupil.simulated, "repetitions": repetitions} | asdict(record.note.log)
