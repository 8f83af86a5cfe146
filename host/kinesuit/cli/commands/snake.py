from collections.abc import Callable
from dataclasses import replace
from typing import Any

import click

from kinesuit import app
from kinesuit.cli.options.screen import Ending, launch, open_window, screen_options
from kinesuit.cli.options.source import source_options
from kinesuit.cli.options.values import one_of
from kinesuit.snake.options import (
    EYE_DISTANCES,
    LENSES,
    SCREEN_WIDTHS,
    GameMode,
    Options,
    Steering,
    Viewpoint,
)
from kinesuit.sources.choice import SourceChoice

_Command = Callable[..., None]


def _millimetres(name: str, allowed: range, default: int, words: str) -> Callable[[_Command], _Command]:
    kind = click.IntRange(allowed[0], allowed[-1])
    return click.option(name, type=kind, metavar="MM", help=f"{words}  [at first: {default}]")


@click.command("snake")
@click.option(
    "--player", metavar="NAME", help="Whose scores these are. A new name is added.  [default: Guest]"
)
@click.option(
    "--game",
    type=one_of(*map(str, GameMode)),
    help="With hurdles and high apples, without them, or with no jumping at all.  "
    "[at first: no-jump for a player with a programme, else workout]",
)
@click.option("--view", type=one_of(*map(str, Viewpoint)), help=f"[at first: {Options.view}]")
@click.option(
    "--steering",
    type=one_of(*map(str, Steering)),
    help="At a desk, a turned head sets the rate of turn. By gaze, the snake goes where you look.  "
    "[at first: gaze in stereo, else desk]",
)
@_millimetres("--eye-distance", EYE_DISTANCES, Options.eye_distance, "In stereo, between the eyes.")
@_millimetres("--screen-width", SCREEN_WIDTHS, Options.screen_width, "In stereo, across the viewer's screen.")
@click.option("--lens", type=one_of(*LENSES), help=f"[at first: {Options.lens}]")
@click.option("--seed", type=int, help="The same seed places the apples in the same way.")
@click.option("--sound/--no-sound", default=None, help="M changes this while playing.")
@click.option(
    "--demo/--no-demo",
    default=None,
    help="Start at once, and let a virtual wearer play by itself.  [default: only with --screenshot]",
)
@source_options
@screen_options
def command(
    source: SourceChoice,
    ending: Ending,
    player: str | None,
    game: str | None,
    view: str | None,
    steering: str | None,
    demo: bool | None,
    **others: Any,
) -> None:
    """Steer a snake with your head, and jump over its tail.

    It needs one sensor, on the head. With no board, keys or the mouse move a simulated wearer.
    Options that you change in the game are kept. Those given here last for this run.
    """
    options = replace(
        app.snake_options.stored_options(source.observer),
        **{name: value for name, value in others.items() if value is not None},
    )
    options.choose_view(Viewpoint(view or options.view))
    options.steering = Steering(steering or options.steering)
    options.game = GameMode(game) if game else options.game
    options.demonstration = ending.screenshot is not None if demo is None else demo
    launch("snake.title", open_window(ending), ending, source, app.snake.player_named(player), options)
