"""Side-by-side stereo for a phone-style viewer, bent to undo what its lenses do."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from arcade.gl import Framebuffer, Geometry
from pyglet import gl

from kinesuit.motion.quaternion import Array
from kinesuit.snake.options import LENSES, Options
from kinesuit.ui import shaders
from kinesuit.ui.render.camera import View, perspective
from kinesuit.ui.widgets import Box, Hud
from kinesuit.ui.window import Window

PROJECTION = perspective(1, np.pi / 2)
"""Each eye sees 45° each way, so the tangent of an angle is its place in that eye's picture."""
PANEL_SIZE = 1000
"""Of an eye's picture, in layout units."""
_PANEL_DISTANCE = 2.0  # m, at which words seem to hang
_NET = 14
_SHARPNESS = 0.85
"""The picture's pixels for each of the screen's at the lens's centre. Towards the rim there are more."""


class _Eyes(NamedTuple):
    key: object
    picture: Framebuffer
    nets: list[Geometry]


def on_screen(tangents: Array, lens: str) -> Array:
    """Where to draw each direction (..., 2), in millimetres from the lens's axis.

    Through the lens, a point r focal lengths from the axis is seen at the tangent r·(1 + k1·r² + k2·r⁴).
    """
    focal_length, k1, k2 = LENSES[lens]
    radii = np.linspace(0, 1.5, 300)
    wanted = np.maximum(np.linalg.norm(tangents, axis=-1, keepdims=True), 1e-9)
    drawn = np.interp(wanted, radii * (1 + k1 * radii**2 + k2 * radii**4), radii)
    return np.asarray(tangents / wanted * drawn * focal_length)


def eye_view(between_eyes: Array, side: int, options: Options) -> View:
    """`side` is −1 for the left eye and 1 for the right. The eyes look along parallel lines."""
    matrix = between_eyes.copy()
    matrix[0, 3] -= side * options.eye_distance / 2000
    return View(matrix, PROJECTION)


class Stereo:
    def __init__(self, window: Window, options: Options) -> None:
        self._window, self._options = window, options
        self._program = shaders.compile_program(window.ctx, "lens", "lens")
        self._eyes: _Eyes | None = None

    def draw(
        self, between_eyes: Array, world: Callable[[View], None], words: Callable[[Hud, Box], None]
    ) -> None:
        """Fills the window. `words` is given the box that is straight ahead of the eye."""
        window, hud, options = self._window, self._window.hud, self._options
        target = window.ctx.active_framebuffer
        _, _, width, height = target.viewport
        _, picture, nets = self._prepared(width, height)
        gl.glClearColor(0, 0, 0, 1)
        gl.glClear(gl.GL_COLOR_BUFFER_BIT)
        for side, net in zip((-1, 1), nets, strict=True):
            with picture.activate():
                world(eye_view(between_eyes, side, options))
                hud.resize(*picture.size)
                hud.scale, hud.box = picture.width / PANEL_SIZE, Box(0, 0, PANEL_SIZE, PANEL_SIZE)
                inward = -side * options.eye_distance / 2000 / _PANEL_DISTANCE * PANEL_SIZE / 2
                words(hud, hud.box._replace(x=inward))
                hud.flush()
            target.viewport = (side > 0) * (width // 2), 0, width // 2, height
            window.ctx.enable_only()
            picture.color_attachments[0].use()
            net.render(self._program)
            target.viewport = 0, 0, width, height
        hud.resize(width, height)

    def _prepared(self, width: int, height: int) -> _Eyes:
        options, context = self._options, self._window.ctx
        key = width, height, options.eye_distance, options.screen_width, options.lens
        if self._eyes and self._eyes.key == key:
            return self._eyes
        size = (max(round(2 * LENSES[options.lens][0] / options.screen_width * width * _SHARPNESS), 16),) * 2
        picture = context.framebuffer(
            color_attachments=[
                context.texture(size, wrap_x=context.CLAMP_TO_EDGE, wrap_y=context.CLAMP_TO_EDGE)
            ],
            depth_attachment=context.depth_texture(size),
        )
        cell = [(0, 0), (1, 0), (1, 1), (0, 0), (1, 1), (0, 1)]
        sources = ((np.array(list(np.ndindex(_NET, _NET)))[:, None] + cell) / _NET).reshape(-1, 2)
        half = np.array([0.5, height / width]) * options.screen_width / 2  # of an eye's side, in mm
        nets = []
        for side in (-1, 1):
            axis = np.array([side * (options.eye_distance / 2 - half[0]), 0])
            corners = (on_screen(2 * sources - 1, options.lens) + axis) / half
            content = shaders.vertices(context, corner=corners, source=sources)
            nets.append(context.geometry(content, mode=context.TRIANGLES))
        self._eyes = _Eyes(key, picture, nets)
        return self._eyes
