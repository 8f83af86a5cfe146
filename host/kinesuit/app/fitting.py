"""Setting a suit up: its chips' own errors, and which sensor is worn where."""

from collections.abc import Callable, Collection, Iterable, Sequence
from contextlib import suppress

from kinesuit.errors import KinesuitError
from kinesuit.fitting.setup import Setup, SetupNarrator
from kinesuit.link.segments import STANDARD_SEGMENTS, Segment
from kinesuit.sources.choice import SourceChoice

_USUAL_SEGMENTS = {
    1: [Segment.HEAD],
    10: STANDARD_SEGMENTS,
    11: [*STANDARD_SEGMENTS, Segment.PELVIS],
    15: Segment,
}


def set_up(
    source: SourceChoice,
    steps: Collection[str],
    narrator: SetupNarrator,
    ask_segments: Callable[[Iterable[Segment]], Sequence[Segment]],
) -> None:
    """`ask_segments` is offered those that are usual for so many sensors."""
    origin = None
    with suppress(KinesuitError):
        origin = source.find()
    if not (origin and origin.keeps_calibration):
        raise KinesuitError(
            f"Set-up needs a real board, since it stores its results there, and {source.name!r} is not one. "
            "Leave --source out, or give a port such as /dev/ttyACM0 or COM3."
        )
    with origin.open_link() as link:
        setup = Setup(link, narrator)
        count = len(setup.sensors)
        narrator.say(f"Found {count} sensor{'s' * (count != 1)}. Ctrl-C stops, and keeps the finished steps.")
        if "gyro" in steps:
            setup.calibrate_gyros()
        if "accelerometer" in steps:
            setup.calibrate_accelerometers()
        if "magnetometer" in steps:
            setup.calibrate_magnetometers()
        if "place" in steps:
            setup.assign(ask_segments(_USUAL_SEGMENTS.get(count, ())))
