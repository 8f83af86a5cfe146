import re

import click

from kinesuit.errors import KinesuitError
from kinesuit.link.segments import STANDARD_SEGMENTS, Segment
from kinesuit.link.transports import looks_like_port
from kinesuit.sources.kinds import ANY_BOARD

_STEPS = ("gyro", "accelerometer", "magnetometer", "place")
_USUAL_SEGMENTS = {
    1: [Segment.HEAD],
    10: STANDARD_SEGMENTS,
    11: [*STANDARD_SEGMENTS, Segment.PELVIS],
    15: Segment,
}


def _segments(text: str) -> list[Segment]:
    names = [re.sub(r"[\s-]+", "_", name.strip().lower()) for name in re.split("[,;]", text) if name.strip()]
    if not names or not set(names) <= set(Segment):
        raise click.BadParameter(f"separate these with commas: {', '.join(Segment)}")
    return [*dict.fromkeys(map(Segment, names))]


@click.command("setup")
@click.argument("steps", nargs=-1, type=click.Choice(_STEPS, case_sensitive=False))
@click.option("--source", metavar="PORT", help="[default: every board that is found]")
@click.option(
    "--segments", type=_segments, metavar="A,B,...", help="Where the sensors are worn.  [default: asked]"
)
def command(steps: tuple[str, ...], source: str | None, segments: list[Segment] | None) -> None:
    """Calibrate the sensors and place them on the body.

    The results are stored on the boards. Name steps to do only those.
    """
    from kinesuit.cli.terminal.setup_narrator import TerminalNarrator
    from kinesuit.fitting.setup import Setup
    from kinesuit.link.merge.discovery import open_boards

    port = None if source is None or source.lower() == ANY_BOARD else source
    if port and not looks_like_port(port):
        raise KinesuitError(
            f"Set-up needs a real board, since it stores its results there, and {port!r} is not one. "
            "Leave --source out, or give a port such as /dev/ttyACM0 or COM3."
        )
    with open_boards(port, {}) as link:
        setup = Setup(link, TerminalNarrator())
        count = len(setup.sensors)
        click.echo(f"Found {count} sensor{'s' * (count != 1)}. Ctrl-C stops, and keeps the finished steps.")

        def place() -> None:
            usual = ", ".join(_USUAL_SEGMENTS.get(count, ())) or None
            setup.assign(
                segments
                or click.prompt(
                    "\nThe segments that they will be worn on, with commas between",
                    usual,
                    value_proc=_segments,
                )
            )

        actions = setup.calibrate_gyros, setup.calibrate_accelerometers, setup.calibrate_magnetometers, place
        for step, action in zip(_STEPS, actions, strict=True):
            if step in (steps or _STEPS):
                action()
