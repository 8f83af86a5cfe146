"""The options that choose a firmware and its settings."""

import functools
from collections.abc import Callable
from enum import IntEnum
from typing import Any

import click

from kinesuit.cli.options.values import one_of
from kinesuit.link.settings import DEFAULTS, choices
from kinesuit.link.wire import messages

_RATE = messages.LIMITS[messages.Setting.RATE]


def _named(name: str, kind: type[IntEnum]) -> Callable[[Callable[..., None]], Callable[..., None]]:
    return click.option(f"--{name}", type=one_of(*choices(kind)), help=f"[default: {DEFAULTS[name]}]")


def firmware_options(command: Callable[..., None]) -> Callable[..., None]:
    """Add the options, and pass them to the command as `firmware` and `settings`."""

    @click.option(
        "--firmware",
        default="node",
        show_default=True,
        metavar="F",
        help="What samples are fed to: hub, m7, node, node-cpython, or a board's port.",
    )
    @_named("filter", messages.Filter)
    @_named("detector", messages.Detector)
    @click.option(
        "--average-window",
        type=click.IntRange(1, messages.MAX_AVERAGE_WINDOW),
        metavar="N",
        help="Samples averaged before the filter.  [default: 1 for fusion, 20 for gyro-free]",
    )
    @click.option("--magnetometer/--no-magnetometer", default=None, help="Use or ignore magnetometers.")
    @click.option(
        "--rate",
        type=click.IntRange(_RATE.lowest, _RATE.highest),
        metavar="HZ",
        help="How often a board reports. Lower it on a crowded radio.",
    )
    @functools.wraps(command)
    def with_settings(**options: Any) -> None:
        names = "filter", "detector", "average_window", "magnetometer", "rate"
        settings = {name: options.pop(name) for name in names}
        command(settings=settings, **options)

    return with_settings
