"""Opens a window that suits the display, or the lack of one."""

import sys

import arcade
import pyglet

from kinesuit.ui.widgets import layout
from kinesuit.ui.window import SUPERSAMPLING, Window

DISPLAY_SHARE = 0.9
"""The most of the display that a new window takes, leaving room for its frame and the task bar."""

_SOFTWARE_RENDERERS = ("llvmpipe", "softpipe", "swrast", "swiftshader", "software", "basic render")


def fitting_size(display_width: float, display_height: float, scaling: float) -> tuple[int, int]:
    room = DISPLAY_SHARE * min(display_width / layout.WIDTH, display_height / layout.HEIGHT)
    return round(layout.WIDTH * min(scaling, room)), round(layout.HEIGHT * min(scaling, room))


def open_window() -> Window:
    """Antialiased, unless the processor would have to do it for every frame."""
    if arcade.headless:
        return Window(layout.WIDTH * SUPERSAMPLING, layout.HEIGHT * SUPERSAMPLING, antialiasing=False)
    display = pyglet.display.get_display().get_default_screen()
    scaling = display.get_scale()
    pixels_per_unit = scaling if sys.platform == "darwin" else 1
    size = fitting_size(display.width * pixels_per_unit, display.height * pixels_per_unit, scaling)
    probe = arcade.Window(64, 64, visible=False, antialiasing=False)
    software = any(name in probe.ctx.info.RENDERER.lower() for name in _SOFTWARE_RENDERERS)
    probe.close()
    return Window(*size, antialiasing=not software)
