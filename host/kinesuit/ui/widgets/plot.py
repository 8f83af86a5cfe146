"""Line plots."""

import math
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from kinesuit.motion.quaternion import Array
from kinesuit.ui import theme
from kinesuit.ui.theme import Colour
from kinesuit.ui.widgets.hud import RIGHT, Hud
from kinesuit.ui.widgets.layout import Box

MOST_POINTS = 600


@dataclass(frozen=True)
class Plot:
    """Maps values onto `box`. Those out of range are drawn on its edge."""

    hud: Hud
    box: Box
    x_range: tuple[float, float]
    y_range: tuple[float, float]

    def points(self, x: ArrayLike, y: ArrayLike) -> Array:
        box = self.box
        across = np.interp(np.asarray(x, float), self.x_range, (box.x, box.right))
        return np.stack([across, np.interp(np.asarray(y, float), self.y_range, (box.bottom, box.y))], axis=-1)

    def grid(self, levels: Iterable[float], unit: str = "", size: float = theme.SMALL) -> None:
        """Level lines, labelled to the left of the box."""
        for level in levels:
            y = float(self.points(0, level)[1])
            self.hud.panel(Box(self.box.x, y - 0.5, self.box.width, 1), theme.CONTROL)
            label = f"{level:g}{unit}".replace("-", "−")
            self.hud.text(label, (self.box.x - 8, y), size, theme.DIM_TEXT, align=RIGHT)

    def line(self, x: ArrayLike, y: ArrayLike, colour: Colour = theme.ACCENT) -> None:
        """Of a long series, each short stretch's lowest and highest values are drawn, so peaks survive."""
        x, y = np.asarray(x, float), np.asarray(y, float)
        if len(x) > MOST_POINTS:
            length = math.ceil(2 * len(y) / MOST_POINTS)
            stretches = np.pad(y, (0, -len(y) % length), "edge").reshape(-1, length)
            kept = np.unique(
                np.arange(0, len(y), length) + np.stack([stretches.argmin(1), stretches.argmax(1)])
            )
            x, y = x[kept], y[kept]
        self.hud.line(self.points(x, y), colour)
