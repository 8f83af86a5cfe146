"""Flat drawing. Each call queues rounded boxes or glyphs, and one draw call shows them all, in order."""

import math
import struct
from functools import lru_cache

import numpy as np
from arcade.gl import BufferDescription, Context
from numpy.typing import ArrayLike

from kinesuit.ui import shaders, theme
from kinesuit.ui.theme import Colour
from kinesuit.ui.widgets import glyphs, layout
from kinesuit.ui.widgets.layout import Box, Point

LEFT, CENTRE, RIGHT = 0.0, 0.5, 1.0
LINE_SPACING = 1.25

_QUAD = struct.Struct("14f")
_AROUND = np.linspace(0, 1j * math.tau, 48)
_FILLED = 1e6
_NO_GLYPH = (-1, -1)


def _opaque_unless_stated(colour: Colour) -> Colour:
    return (*colour, 1.0)[:4]


@lru_cache(1024)
def _rounded_box(box: Box, colour: Colour, corner: float, outline: float, scale: float) -> bytes:
    """Most are the same from frame to frame, as is most text."""
    x, y = box.centre
    half_width, half_height = box.width * scale / 2, box.height * scale / 2
    shape = 1, 0, min(corner * scale, half_width, half_height), outline * scale or _FILLED
    rgba = _opaque_unless_stated(colour)
    return _QUAD.pack(x * scale, y * scale, half_width, half_height, *shape, *_NO_GLYPH, *rgba)


@lru_cache(1024)
def _placed(
    text: str, at: Point, pixels: int, align: float, bold: bool, limit: float, scale: float
) -> tuple[str, int, int, float]:
    """The text as it fits, its left edge, its baseline and its width, in pixels."""
    text = glyphs.shorten(text, pixels, bold, limit * scale)
    width = glyphs.width(text, pixels, bold)
    baseline = round(at[1] * scale + pixels * glyphs.CAPITAL_HEIGHT / 2)
    return text, round(at[0] * scale - width * align), baseline, width


class Hud:
    """Everything is in layout units. `box` is the whole window."""

    def __init__(self, context: Context) -> None:
        self._context = context
        self._atlas = glyphs.Atlas(context)
        self._program = shaders.compile_program(context, "hud", "hud")
        self._buffer = context.buffer(reserve=_QUAD.size, usage="stream")
        quads = BufferDescription(
            self._buffer, "4f 4f 2f 4f", ["box", "shape", "glyph", "colour"], instanced=True
        )
        square = shaders.vertices(context, corner=[(-1, -1), (1, -1), (-1, 1), (1, 1)])
        self._geometry = context.geometry([*square, quads], mode=context.TRIANGLE_STRIP)
        self._queue: list[bytes] = []
        self._typeset = lru_cache(maxsize=1024)(self._typeset_afresh)
        self.resize(layout.WIDTH, layout.HEIGHT)

    def resize(self, width: int, height: int) -> None:
        self.scale = min(width / layout.WIDTH, height / layout.HEIGHT)
        """Pixels to the layout unit."""
        self.box = Box(0, 0, width / self.scale, height / self.scale)
        self._program["window_size"] = width, height

    def panel(
        self, box: Box, colour: Colour = theme.PANEL, corner: float = theme.CORNER, outline: float = 0
    ) -> None:
        """A rounded box: filled, or an outline of that width."""
        self._queue.append(_rounded_box(box, colour, corner, outline, self.scale))

    def disc(self, centre: Point, radius: float, colour: Colour, outline: float = 0) -> None:
        self.panel(Box(*centre, 0, 0).inset(-radius), colour, radius, outline)

    def line(self, points: ArrayLike, colour: Colour, width: float = 2) -> None:
        """A path through (n, 2) points, with round ends and joins."""
        pixels = np.asarray(points, float).reshape(-1, 2) * self.scale
        steps = np.diff(pixels, axis=0)
        angles = np.arctan2(steps[:, 1], steps[:, 0])
        radius = width * self.scale / 2
        quads = np.empty((len(steps), 14), np.float32)
        quads[:] = 0, 0, 0, radius, 0, 0, radius, _FILLED, *_NO_GLYPH, *_opaque_unless_stated(colour)
        quads[:, :2] = pixels[:-1] + steps / 2
        quads[:, 2] = np.hypot(*steps.T) / 2 + radius
        quads[:, 4], quads[:, 5] = np.cos(angles), np.sin(angles)
        self._queue.append(quads.tobytes())

    def bar(self, box: Box, share: float, colour: Colour = theme.ACCENT) -> None:
        self.panel(box, theme.CONTROL)
        if share > 0:
            self.panel(box._replace(width=max(box.height, box.width * min(share, 1))), colour)

    def ring(self, centre: Point, radius: float, share: float, colour: Colour = theme.ACCENT) -> None:
        """Progress, clockwise from the top."""
        width = radius / 4
        self.disc(centre, radius + width / 2, theme.CONTROL, outline=width)
        if share > 0:
            arc = -1j * radius * np.exp(_AROUND * min(share, 1)) + complex(*centre)
            self.line(arc.view(float), colour, width)

    def text(
        self,
        text: str,
        at: Point,
        size: float = theme.BODY,
        colour: Colour = theme.TEXT,
        *,
        align: float = LEFT,
        bold: bool = False,
        limit: float = math.inf,
    ) -> float:
        """One line, centred on the height of `at` and cut short at `limit`. Returns its width."""
        pixels = self._pixels(size)
        text, x, baseline, width = _placed(text, at, pixels, align, bold, limit, self.scale)
        self._queue_text(text, x, baseline, pixels, bold, colour)
        return width / self.scale

    def centred(
        self, text: str, at: Point, size: float, colour: Colour = theme.TEXT, limit: float = math.inf
    ) -> None:
        """One line in bold, with its middle at `at`."""
        self.text(text, at, size, colour, align=CENTRE, bold=True, limit=limit)

    def paragraph(
        self,
        text: str,
        box: Box,
        size: float = theme.BODY,
        colour: Colour = theme.TEXT,
        *,
        align: float = LEFT,
        bold: bool = False,
    ) -> float:
        """Wrapped text from the top of `box`, in smaller type if it would overflow. Returns its height."""
        size, lines = self.fitted(text, box.width, box.height, size, bold)
        step = size * LINE_SPACING
        for number, line in enumerate(lines):
            at = box.x + box.width * align, box.y + (number + 0.5) * step
            self.text(line, at, size, colour, align=align, bold=bold, limit=box.width + 1)
        return len(lines) * step

    def fitted(
        self, text: str, width: float, height: float, size: float, bold: bool = False
    ) -> tuple[float, tuple[str, ...]]:
        """The size and the lines that `paragraph` would draw."""
        while True:
            lines = glyphs.wrap(text, self._pixels(size), bold, width * self.scale)
            if len(lines) * size * LINE_SPACING <= height or size <= theme.SMALL:
                return size, lines[: max(int(height / (size * LINE_SPACING)), 1)]
            size = max(size * 0.85, theme.SMALL)

    def text_width(self, text: str, size: float = theme.BODY, *, bold: bool = False) -> float:
        return glyphs.width(text, self._pixels(size), bold) / self.scale

    def flush(self) -> None:
        """Draw what is queued into the active framebuffer."""
        quads = b"".join(self._queue)
        self._queue.clear()
        if not quads:
            return
        context = self._context
        self._buffer.orphan(len(quads))
        self._buffer.write(quads)
        self._atlas.texture.use()
        context.enable_only(context.BLEND)
        self._geometry.render(self._program, vertices=4, instances=len(quads) // _QUAD.size)

    def _pixels(self, size: float) -> int:
        return min(max(round(size * self.scale), 1), glyphs.LARGEST_PIXELS)

    def _queue_text(self, text: str, x: int, y: int, pixels: int, bold: bool, colour: Colour) -> None:
        try:
            self._queue.append(self._typeset(text, x, y, pixels, bold, colour))
        except glyphs.AtlasFullError:
            self.flush()
            self._atlas.clear()
            self._typeset.cache_clear()
            for character in text:
                self._queue_text(character, x, y, pixels, bold, colour)
                x += glyphs.advance(character, pixels, bold)

    def _typeset_afresh(self, text: str, x: int, y: int, pixels: int, bold: bool, colour: Colour) -> bytes:
        rgba = _opaque_unless_stated(colour)
        quads = []
        for character in text:
            if not character.isspace():
                glyph = self._atlas.glyph(character, pixels, bold)
                box = x + glyph.x, y + glyph.y, glyph.half_width, glyph.half_height
                quads.append(_QUAD.pack(*box, 1, 0, 0, _FILLED, glyph.atlas_x, glyph.atlas_y, *rgba))
            x += glyphs.advance(character, pixels, bold)
        return b"".join(quads)
