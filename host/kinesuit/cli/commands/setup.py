import re
from collections.abc import Iterable

import click

from kinesuit import app
from kinesuit.cli.options.values import one_of
from kinesuit.link.segments import Segment
from kinesuit.sources.choice import SourceChoice

_STEPS = ("gyro", "accelerometer", "magnetometer", "place")


def _segments(text: str) -> list[Segment]:
    names = [re.sub(r"[\s-]+", "_", name.strip().lower()) for name in re.split("[,;]", text) if name.strip()]
    if not names or not set(names) <= set(Segment):
        raise click.BadParameter(f"separate these with commas: {', '.join(Segment)}")
    return [*dict.fromkeys(map(Segment, names))]


@click.command("setup")
@click.argument("steps", nargs=-1, type=one_of(*_STEPS))
@click.option(
    "--source", metavar="PORT", help="Or slimevr, for trackers.  [default: every board that is found]"
)
@click.option(
    "--segments", type=_segments, metavar="A,B,...", help="Where the sensors are worn.  [default: asked]"
)
def command(steps: tuple[str, ...], source: str | None, segments: list[Segment] | None) -> None:
    """Calibrate the sensors and place them on the body.

    The results are stored on the boards, or for trackers on this computer. Name steps to do only those.
    """
    from kinesuit.cli.terminal.setup_narrator import TerminalNarrator

    def ask(usual: Iterable[Segment], _sensors: int) -> list[Segment]:
        question = "\nThe segments that they will be worn on, with commas between"
        return segments or click.prompt(question, ", ".join(usual) or None, value_proc=_segments)

    app.fitting.set_up(SourceChoice(source), steps or _STEPS, TerminalNarrator(), ask)
