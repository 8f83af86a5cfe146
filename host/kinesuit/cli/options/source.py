"""The options that say where a command's motion comes from."""

import functools
import math
import re
from collections.abc import Callable
from typing import Any

import click

from kinesuit.cli.options.firmware import firmware_options
from kinesuit.cli.options.values import one_of
from kinesuit.cli.terminal.observer import TERMINAL
from kinesuit.motion import STILL_POSES
from kinesuit.sources.choice import KINDS_IN_WORDS, SourceChoice

_CHOSEN = "source", "firmware", "settings", "pose", "calibrate"


def _window(text: str) -> tuple[float, float]:
    number = r"\s*(\d+(?:[.,]\d*)?)\s*"
    match = re.fullmatch(f"{number}[:-]{number}", text)
    start, end = (float(part.replace(",", ".")) for part in match.groups()) if match else (0, 0)
    if not start < end < math.inf:
        raise click.BadParameter("give the first and last second, such as 2:5")
    return start, end


def source_options(command: Callable[..., None]) -> Callable[..., None]:
    """Add the options, and pass them to the command as `source`, a `SourceChoice`."""

    @click.option(
        "--source", metavar="SOURCE", help=f"{KINDS_IN_WORDS}.  [default: every board that is found]"
    )
    @click.option(
        "--pose",
        type=one_of(*STILL_POSES),
        default="standing",
        show_default=True,
        help="The still pose that calibration starts from.",
    )
    @click.option(
        "--calibrate",
        metavar="FROM:TO",
        type=_window,
        help="The seconds of a recording in which that pose is held.  [default: its first still seconds]",
    )
    @firmware_options
    @functools.wraps(command)
    def with_source(**options: Any) -> None:
        name, firmware, settings, pose, window = map(options.pop, _CHOSEN)
        command(source=SourceChoice(name, firmware, settings, pose, window, TERMINAL), **options)

    return with_source
