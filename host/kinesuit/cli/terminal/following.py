"""Following a source from the terminal, until it ends, the time is up, or Ctrl-C. News goes to stderr."""

import math
import signal
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

import click

from kinesuit.link.events import Event, Health
from kinesuit.link.link import Link
from kinesuit.motion.pose import Pose
from kinesuit.sources.source import MotionSource

_POLL_SECONDS = 0.004


class _Narrator:
    def __init__(self) -> None:
        self._said = ""

    def say(self, text: str) -> None:
        if text and text != self._said:
            click.echo(text, err=True)
        self._said = text


@contextmanager
def _ctrl_c() -> Iterator[threading.Event]:
    """Makes Ctrl-C an orderly end, wherever the caller happens to be, so that what it has is kept."""
    pressed = threading.Event()
    before = signal.signal(signal.SIGINT, lambda *_: pressed.set())
    try:
        yield pressed
    finally:
        signal.signal(signal.SIGINT, before)


def follow_sensors(link: Link, label: str, seconds: float | None) -> Iterator[Event]:
    """The link's own events, with no calibration."""
    narrator, end = _Narrator(), math.inf
    with _ctrl_c() as pressed:
        narrator.say(f"{label}. Ctrl-C stops.")
        finished = False
        while not finished and not pressed.is_set():
            finished = link.finished
            for event in link.events(0.1):
                end = min(end, event.time + (seconds or math.inf))
                if event.time > end:
                    return
                yield event
            narrator.say(link.fault)


def follow_body(motion: MotionSource, seconds: float | None) -> Iterator[Event | Pose]:
    """Poses from the end of calibration on, with jumps, and each sensor's health as it changes."""
    narrator, end, started = _Narrator(), math.inf, time.monotonic()
    known: set[Health] = set()
    with _ctrl_c() as pressed:
        narrator.say(f"{motion.label}. Ctrl-C stops.")
        finished = calibrated = False
        while not finished and not pressed.wait(_POLL_SECONDS):
            update = motion.read(time.monotonic() - started)
            finished = update.finished
            yield from (health for health in update.sensors if health not in known)
            known = set(update.sensors)
            yield from update.jumps
            for pose in update.poses:
                if calibrated := calibrated or bool(pose.tracked):
                    end = min(end, pose.time + (seconds or math.inf))
                    if pose.time > end:
                        return
                    yield pose
            prompt = update.prompt and f"{update.prompt.problem} {update.prompt.text}".strip()
            narrator.say(update.link_fault or prompt or ("Calibrated." if calibrated else ""))
