"""How the studio copes with an hour's take of the standard body at 100 Hz. It needs no display."""

import os
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np

from kinesuit.motion.humanoid import clip_from_motion
from kinesuit.motion.making.postures import POSTURES
from kinesuit.motion.making.sequence import tour
from kinesuit.motion.skeleton import Clip
from kinesuit.sources.source import Playback
from kinesuit.studio.document import Document
from kinesuit.studio.stage import Staging
from kinesuit.studio.take import MarkedTake

FRAMES = 360_001


def measure() -> dict[str, object]:
    """All are processor time. A frame's is the drawing thread's own, without the rasteriser's threads."""
    os.environ["ARCADE_HEADLESS"] = "True"
    from kinesuit.ui.screens.studio.screen import StudioScreen
    from kinesuit.ui.window import Window

    motion = tour([posture.pose for posture in POSTURES])
    short = clip_from_motion(motion)
    repeated = np.arange(FRAMES) % len(short)
    hour = Clip(short.skeleton, short.frame_time, short.rotations[repeated], short.translations[repeated])
    window = Window(1280, 720, antialiasing=False)

    def frame_ms(clip: Clip, change: Callable[[StudioScreen, int], object]) -> float:
        screen = StudioScreen(
            window, Document(MarkedTake(clip), Staging.fit(clip), Path("a.bvh")), lambda: Playback(motion)
        )
        window.open(screen)
        times = []
        for frame in range(40):
            start = time.thread_time()
            change(screen, frame)
            screen.update(1 / 60)
            window.on_draw()
            times.append(time.thread_time() - start)
            window.ctx.finish()
        return round(1000 * float(np.median(times)), 1)

    figures = {
        "value": frame_ms(hour, lambda screen, n: screen.workshop.document.playhead.seek(89 * n)),
        "short_take_ms": frame_ms(short[:1000], lambda screen, n: None),
        "zooming_ms": frame_ms(hour, lambda screen, n: screen.timeline.zoom(n % 2 - 0.5)),
    }
    window.close()
    with tempfile.TemporaryDirectory() as folder:
        path, start = Path(folder) / "hour.bvh", time.process_time()
        Document(MarkedTake(hour), Staging.fit(hour)).save(path)
        saved = time.process_time()
        Document.open(path)
        figures |= {"save_s": round(saved - start, 1), "open_s": round(time.process_time() - saved, 1)}
    return {**figures, "unit": "ms a frame while scrubbing"}
