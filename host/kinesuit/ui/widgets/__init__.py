"""Flat drawing: text, controls, plots and layout."""

from kinesuit.ui.widgets.controls import Controls
from kinesuit.ui.widgets.hud import CENTRE, RIGHT, Hud
from kinesuit.ui.widgets.layout import Box, Point
from kinesuit.ui.widgets.plot import Plot

__all__ = ["CENTRE", "RIGHT", "Box", "Controls", "Hud", "Plot", "Point"]
