"""The sky and the floor."""

from dataclasses import dataclass

import numpy as np
from arcade.gl import Context

from kinesuit.ui import shaders, theme
from kinesuit.ui.render.camera import View
from kinesuit.ui.theme import Colour

NET_COLUMNS, NET_ROWS = 20, 18
TILES_EACH_WAY = 64


@dataclass(frozen=True)
class Backdrop:
    """An endless floor, tiled where a pool of light falls. It hides nothing that is below it."""

    centre: tuple[float, float] = (0.0, 0.0)
    radius: float = 2.6
    """Of the pool. The tiles reach 1.7 times as far, up to `TILES_EACH_WAY`."""
    tile: float = 0.5
    sky: Colour = theme.SKY
    horizon: Colour = theme.HORIZON
    floor: Colour = theme.FLOOR


class BackdropPainter:
    def __init__(self, context: Context) -> None:
        cell = [(0, 0), (1, 0), (1, 1), (0, 0), (1, 1), (0, 1)]
        net = np.array(list(np.ndindex(NET_COLUMNS, NET_ROWS)))[:, None] + cell
        corners = net / (NET_COLUMNS, NET_ROWS) * 2 - 1
        far = TILES_EACH_WAY
        nearest_first = sorted(range(-far, far + 1), key=abs)
        ends = [((n, -far), (n, far), (-far, n), (far, n)) for n in nearest_first]
        self._context = context
        self._net = context.geometry(shaders.vertices(context, corner=corners), mode=context.TRIANGLES)
        self._lines = context.geometry(shaders.vertices(context, end=ends), mode=context.LINES)
        self._gradients = shaders.compile_program(context, "backdrop", "backdrop")
        self._tiles = shaders.compile_program(context, "tiles", "tiles")

    def draw(self, backdrop: Backdrop, view: View) -> None:
        turn = view.world_to_eye.copy()
        turn[:3, 3] = 0
        pool = *backdrop.centre, backdrop.radius
        shaders.set_uniforms(
            self._gradients,
            clip_to_ray=np.linalg.inv(view.projection @ turn),
            eye=view.eye,
            sky=backdrop.sky,
            horizon=backdrop.horizon,
            ground=backdrop.floor,
            pool=pool,
        )
        self._context.enable_only()
        self._net.render(self._gradients)
        reach = min(round(1.7 * backdrop.radius / backdrop.tile), TILES_EACH_WAY)
        shaders.set_uniforms(
            self._tiles, world_to_clip=view.world_to_clip, pool=pool, tile=backdrop.tile, reach=reach
        )
        self._context.enable(self._context.BLEND)
        self._lines.render(self._tiles, vertices=4 * (2 * reach + 1))
