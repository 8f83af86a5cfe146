"""The options that choose a firmware and its settings."""

import functools
from collections.abc import Callable
from typing import Any

import click

from kinesuit.link.settings import DEFAULTS, choices
from kinesuit.link.wire import messages

_RATE = messages.LIMITS[messages.Setting.RATE]


def firmware_options(command: Callable[..., None]) -> Callable[..., None]:
    """Add the options, and pass them to the command as `firmware` and `settings`."""

    @click.option(
        "--firmware",
        default="node",
        show_default=True,
        metavar="F",
        help="What samples are fed to: hub, m7, node, node-cpython, or a board's port.",
    )
    @click.option(
        "--filter",
        type=click.Choice(list(choices(messages.Filter)), False),
        help=f"[default: {DEFAULTS['filter']}]",
    )
    @click.option(
        "--detector",
        type=click.Choice(list(choices(messages.Detector)), False),
        help=f"[default: {DEFAULTS['detector']}]",
    )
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
