"""The options that say where a command's motion comes from."""

import functools
import math
import re
from collections.abc import Callable
from typing import Any

import click

from kinesuit import app
from kinesuit.cli.options.firmware import firmware_options
from kinesuit.cli.options.values import one_of
from kinesuit.cli.terminal.observer import TERMINAL
from kinesuit.motion import SHORTEST, STANDARD_HEIGHT, TALLEST
from kinesuit.motion.ability import STILL_POSES, Ability, Limits
from kinesuit.sources.choice import KINDS_IN_WORDS, SourceChoice

_CHOSEN = "source", "firmware", "settings", "pose", "bent", "calibrate", "height"


def _window(text: str) -> tuple[float, float]:
    number = r"\s*(\d+(?:[.,]\d*)?)\s*"
    match = re.fullmatch(f"{number}[:-]{number}", text)
    start, end = (float(part.replace(",", ".")) for part in match.groups()) if match else (0, 0)
    if not start < end < math.inf:
        raise click.BadParameter("give the first and last second, such as 2:5")
    return start, end


def height_in_metres(_context: click.Context, _option: click.Parameter, text: str | None) -> float | None:
    if text is None:
        return None
    match = re.fullmatch(r"\s*(\d+(?:[.,]\d*)?)\s*c?m?\s*", text.lower())
    number = float(match[1].replace(",", ".")) if match else 0.0
    metres = number / 100 if number > TALLEST else number
    if not SHORTEST <= metres <= TALLEST:
        raise click.BadParameter(f"give metres or centimetres, from {SHORTEST} to {TALLEST} m, such as 168")
    return metres


def _limits() -> Limits:
    return app.prescribed.limits_of_last_player()


def _bends(_context: click.Context, _option: click.Parameter, texts: tuple[str, ...]) -> dict[str, float]:
    bends = {}
    for text in texts:
        if not (match := re.fullmatch(r"([^=]+)=\s*(\d+(?:[.,]\d*)?)\s*°?", text.strip())):
            raise click.BadParameter("give a joint and its degrees, such as left-knee=20")
        bends[re.sub(r"[\s-]+", "_", match[1].strip().lower())] = float(match[2].replace(",", "."))
    return bends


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
        "--bent",
        metavar="JOINT=DEGREES",
        multiple=True,
        callback=_bends,
        help="A knee or elbow that cannot be held as that pose has it, such as left-knee=20. Repeatable.",
    )
    @click.option(
        "--calibrate",
        metavar="FROM:TO",
        type=_window,
        help="The seconds of a recording in which that pose is held.  [default: its first still seconds]",
    )
    @click.option(
        "--height",
        metavar="HEIGHT",
        default=str(STANDARD_HEIGHT),
        show_default=True,
        callback=height_in_metres,
        help="The wearer's, in metres or centimetres. It scales their path through the room.",
    )
    @firmware_options
    @functools.wraps(command)
    def with_source(**options: Any) -> None:
        name, firmware, settings, pose, bends, window, height = map(options.pop, _CHOSEN)
        source = SourceChoice(
            name, firmware, settings, Ability(pose, bends), window, TERMINAL, height, _limits
        )
        command(source=source, **options)

    return with_source
