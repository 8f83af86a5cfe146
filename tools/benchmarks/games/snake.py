"""Frames a second with a snake of 1,000 links, on software OpenGL at 1280 × 720, in the slowest view.

The whole game runs meanwhile: virtual wearer, firmware, rules and screen. The snake heads for its own coils,
so nearly all of it is in sight.
"""

import os
import sys
import tempfile
import time
from typing import TYPE_CHECKING, Any
from unittest import mock

import numpy as np

from harness.workloads import coiled
from kinesuit.snake.game import Game
from kinesuit.snake.options import Options, Viewpoint
from kinesuit.snake.session import GamePhase
from kinesuit.sources.choice import SourceChoice

if TYPE_CHECKING:
    from kinesuit.ui.screens.snake.kit import SnakeKit

LINKS = 1000
SECONDS = 4.0


def _play(kit: "SnakeKit") -> dict[str, float]:
    from kinesuit.ui.screens.snake.play import PlayScreen

    window = kit.window
    with mock.patch.object(kit.sitting, "new_game", lambda: Game(0, coiled(LINKS))):
        window.open(PlayScreen(kit))

    def frame() -> float:
        window.on_update(0)
        window.on_draw()
        window.flip()
        window.ctx.finish()
        return time.perf_counter()

    while kit.session.phase is not GamePhase.PLAYING:
        kit.session.start()
        frame()
    times, processor = [frame()], time.process_time()
    while times[-1] - times[0] < SECONDS:
        times.append(frame())
    frames, processor, played = len(times) - 1, time.process_time() - processor, kit.session.game.time
    window.back()
    return {
        "frames_a_second": frames / (times[-1] - times[0]),
        "slowest_twentieth_ms": 1000 * float(np.percentile(np.diff(times), 95)),
        "processor_ms_a_frame": 1000 * processor / frames,
        "seconds_played": played,
    }


def measure() -> dict[str, Any]:
    os.environ["LIBGL_ALWAYS_SOFTWARE"] = "1"
    if sys.platform == "linux" and not os.environ.get("DISPLAY"):
        os.environ["ARCADE_HEADLESS"] = "True"
    from kinesuit.ui.screens.snake.kit import SnakeScreen
    from kinesuit.ui.screens.snake.title import launch
    from kinesuit.ui.widgets import layout
    from kinesuit.ui.window import Window

    window = Window(layout.WIDTH, layout.HEIGHT, antialiasing=False)
    if not window.headless:
        window.set_visible()
    options, views = Options(sound=False), {}
    source = SourceChoice("simulated", "node", {}, "standing", None)
    with (
        tempfile.TemporaryDirectory() as home,
        mock.patch.dict(os.environ, KINESUIT_HOME=home),
        launch(window, source, options=options) as title,
    ):
        assert isinstance(title, SnakeScreen)
        window.open(title)
        for options.view in Viewpoint:
            views[str(options.view)] = _play(title.kit)
        renderer = window.ctx.info.RENDERER
        window.close()
    slowest = min(figures["frames_a_second"] for figures in views.values())
    return {"value": slowest, "unit": "frames a second", "links": LINKS, "renderer": renderer, **views}
