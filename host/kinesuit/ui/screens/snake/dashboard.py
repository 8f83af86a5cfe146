"""What is drawn over the game while it runs."""

import math
from dataclasses import dataclass

import numpy as np

from kinesuit.snake import steering
from kinesuit.snake.arena import HALF_WIDTH
from kinesuit.snake.game import APPLES_A_LEVEL, TOP_LEVEL, Game, direction, wrapped
from kinesuit.snake.options import GameMode
from kinesuit.ui import theme
from kinesuit.ui.screens.snake.world import models
from kinesuit.ui.screens.snake.world.animation import Animation
from kinesuit.ui.theme import Colour
from kinesuit.ui.widgets import RIGHT, Box, Hud, Point

NOTICE_SECONDS = 1.8
_MAP_POINTS = 260
_OUT_OF_SIGHT = math.radians(38)


@dataclass
class Notice:
    text: str
    colour: Colour
    age: float = 0.0


def shout(
    hud: Hud, text: str, at: Point, size: float, colour: Colour = theme.TEXT, opacity: float = 1
) -> None:
    """Centred, with a shadow so that it can be read over anything."""
    opacity, drop = round(opacity, 1), max(size / 22, 2)
    hud.centred(text, (at[0], at[1] + drop), size, theme.faded(theme.INK, 0.7 * opacity))
    hud.centred(text, at, size, theme.faded(colour, opacity))


def score_panel(hud: Hud, box: Box, game: Game, best: int) -> None:
    """It wants 270 × 140."""
    hud.panel(box)
    inner = box.inset(18)
    hud.text("SCORE", (inner.x, inner.y + 6), 14, theme.DIM_TEXT, bold=True)
    beaten = theme.WARNING if game.score > best > 0 else theme.DIM_TEXT
    hud.text(
        f"BEST {max(best, game.score):,}", (inner.right, inner.y + 6), 14, beaten, align=RIGHT, bold=True
    )
    hud.text(f"{game.score:,}", (inner.x, inner.y + 44), theme.TITLE, bold=True)
    hud.text(f"Level {game.level}", (inner.x, inner.y + 82), theme.SMALL, theme.ACCENT, bold=True)
    hud.text(
        f"{len(game.trail):,} links", (inner.right, inner.y + 82), theme.SMALL, theme.DIM_TEXT, align=RIGHT
    )
    share = 1 if game.level == TOP_LEVEL else game.apples % APPLES_A_LEVEL / APPLES_A_LEVEL
    hud.bar(inner.place(inner.width, 7, down=1), share)


def radar(hud: Hud, box: Box, animation: Animation) -> None:
    """The arena from above. It turns with the snake, so that left on it is left ahead."""
    radius, centre = box.width / 2, np.array(box.centre)
    hud.disc(box.centre, radius, theme.PANEL)
    east, north = direction(animation.chase_heading)
    turn = np.array([[north, -east], [-east, -north]]) * (radius - 5) / (HALF_WIDTH * math.sqrt(2))
    walls = np.array([(-1, -1), (1, -1), (1, 1), (-1, 1), (-1, -1)]) * HALF_WIDTH
    hud.line(walls @ turn + centre, theme.ACCENT)
    body = np.vstack([animation.head, animation.links[:: 1 + len(animation.links) // _MAP_POINTS]])
    points = body[:, :2] @ turn + centre
    if hurdle := animation.game.workout.hurdle:
        ends = np.insert([[-HALF_WIDTH], [HALF_WIDTH]], hurdle.axis, hurdle.at, axis=1)
        hud.line(ends @ turn + centre, models.GOLD)
    hud.line(points, models.GREEN, 3)
    hud.disc(tuple(points[0]), 4, theme.TEXT)
    if animation.game.apple is not None:
        hud.disc(tuple(animation.game.apple[:2] @ turn + centre), 5, models.RED)


def apple_arrow(hud: Hud, centre: Point, reach: float, animation: Animation, looking: float) -> None:
    """Says which way to turn while the apple is out of sight."""
    if animation.game.apple is None:
        return
    east, north, _ = animation.game.apple - animation.head
    bearing = wrapped(math.atan2(east, north) - looking)
    if abs(bearing) > _OUT_OF_SIGHT:
        side = math.copysign(1, bearing)
        x, y = centre[0] + side * (reach + 5 * math.sin(7 * animation.clock)), centre[1]
        hud.disc((x, y), 15, models.RED)
        hud.line([(x + 4, y - 20), (x, y - 13)], models.GREEN, 4)
        hud.line([(x + 24 * side, y - 16), (x + 40 * side, y), (x + 24 * side, y + 16)], theme.TEXT, 6)


def steering_gauge(hud: Hud, box: Box, turn: float) -> None:
    """How far the head is turned, against the stretch in which the snake goes straight."""
    hud.panel(box)
    reach = box.width / 2 - 12
    hud.panel(
        box.place(2 * reach * steering.DEAD_ZONE / steering.FULL_LOCK + 12, box.height - 8), theme.CONTROL
    )
    share = min(max(wrapped(turn) / steering.FULL_LOCK, -1), 1)
    hud.disc((box.centre[0] + share * reach, box.centre[1]), 7, theme.ACCENT)


def warning(hud: Hud, box: Box, game: Game) -> None:
    """It wants 440 × 112. The bar is the time left."""
    hud.panel(box, theme.FAULT)
    jumpable = game.obstacle != "wall" and game.mode is not GameMode.NO_JUMP
    words = f"{game.obstacle.capitalize()}! {'Jump or turn' if jumpable else 'Turn away'}"
    hud.centred(words, (box.centre[0], box.y + 42), 42, theme.INK, limit=box.width - 16)
    hud.bar(box.inset(20).place(box.width - 40, 14, down=1), 1 - game.danger, theme.TEXT)


def notices(hud: Hud, at: Point, shown: list[Notice]) -> None:
    for row, notice in enumerate(shown[-3:]):
        opacity = min(3 * (NOTICE_SECONDS - notice.age), 1)
        drop = 14 * math.exp(-8 * notice.age)
        shout(hud, notice.text, (at[0], at[1] + 48 * row + drop), theme.HEADING, notice.colour, opacity)


def countdown(hud: Hud, centre: Point, seconds: float) -> None:
    hud.disc(centre, 104, theme.PANEL)
    hud.ring(centre, 84, seconds % 1 or 1)
    hud.centred(str(max(math.ceil(seconds), 1)), centre, theme.HUGE)
    shout(hud, "Look straight ahead", (centre[0], centre[1] + 140), theme.HEADING)
