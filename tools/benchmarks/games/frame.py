"""The host's own time for one frame of a lesson, with two figures, and the frame rate on this OpenGL.

A simulated student's lesson is run through the hub firmware beforehand. Its events, ten sensors at 100 Hz,
are then given to the real screen at 60 frames a second of lesson time. A frame is the body model, the rules,
scoring and saving when a repetition ends, and drawing. For `value`, OpenGL discards what it would rasterise.
A software OpenGL still runs the vertex shaders on this thread, and that time counts.
"""

import os
import tempfile
import time
from collections import deque
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from harness.rehearsal import Rehearsal, rehearse
from kinesuit.app.lessons import Assignment, Pupil, Session
from kinesuit.cli.options.screen import Ending, open_window
from kinesuit.clinic.store import Store
from kinesuit.coach.exercise import library
from kinesuit.coach.lesson import Phase, Plan
from kinesuit.link.events import Event
from kinesuit.link.link import Link
from kinesuit.motion.quaternion import Array
from kinesuit.sources.suit import Suit

if TYPE_CHECKING:
    from kinesuit.ui.window import Window

_STEP = 1 / 60
_WIDTH, _HEIGHT = 1280, 720
_DRAWN_EVERY = 2
"""Steps to a frame when the frame rate is measured, since each frame has that much more to catch up on."""


class _Stream(Link):
    finished = False

    def __init__(self, events: Sequence[Event]) -> None:
        super().__init__()
        self.now = 0.0
        self.left = deque(events)

    def events(self, timeout: float = 0) -> list[Event]:
        due = []
        while self.left and self.left[0].time <= self.now:
            due.append(self.left.popleft())
        return due


def measure() -> dict[str, Any]:
    open_window(Ending(screenshot=Path())).close()  # which chooses a display or none
    from pyglet import gl

    from kinesuit.ui.window import Window

    squat = library.load("double-leg-squat")
    assignment = Assignment(squat, 1, Plan(replace(squat.at_level(1), sets=1, repetitions=4), watch=False))
    rehearsal = rehearse(assignment.plan)
    window = Window(_WIDTH, _HEIGHT, antialiasing=False)
    window.set_visible()
    drawn = _frames(window, assignment, rehearsal, _STEP * _DRAWN_EVERY, show=True)
    gl.glEnable(gl.GL_RASTERIZER_DISCARD)
    own = _frames(window, assignment, rehearsal, _STEP, show=False)
    host = own[:, 0]
    renderer = window.ctx.info.RENDERER
    window.close()
    return {
        "value": host.mean(),
        "unit": "ms",
        "median": np.median(host),
        "p99": np.percentile(host, 99),
        "worst": host.max(),
        "thread_cpu_ms": own[:, 1].mean(),
        "frames": len(own),
        "frames_a_second": 1000 / drawn[:, 0].mean(),
        "drawn_cpu_ms": drawn[:, 2].mean(),
        "renderer": renderer,
        "display": not window.headless,
        "cores": os.cpu_count(),
    }


def _frames(window: "Window", assignment: Assignment, rehearsal: Rehearsal, step: float, show: bool) -> Array:
    """Milliseconds for each frame of performing: elapsed, this thread, and all threads."""

    from kinesuit.sources.feed import Feed
    from kinesuit.ui.screens.coach.lesson import LessonScreen

    clocks = time.perf_counter, time.thread_time, time.process_time
    stream, frames = _Stream(rehearsal.events), []
    with tempfile.TemporaryDirectory() as folder:
        feed = Feed(Suit(stream, "Simulated wearer", calibration=rehearsal.calibration))
        screen = LessonScreen(
            window, Session(Pupil(Store(Path(folder, "store")), None, True), feed), assignment
        )
        window.open(screen)
        while stream.left and window.top is screen:
            stream.now += step
            start = [clock() for clock in clocks]
            screen.update(step)
            window.on_draw()
            if show:
                window.flip()
                window.ctx.finish()
            if screen.lesson.phase is Phase.PERFORM:
                frames.append([clock() - before for clock, before in zip(clocks, start, strict=True)])
            window.ctx.finish()
        assert screen.record.saved == assignment.plan.total
    return np.asarray(np.array(frames) * 1000)
