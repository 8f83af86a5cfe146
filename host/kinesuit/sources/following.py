"""Following a live source until it ends, the time is up, or the user stops it."""

import math
from collections.abc import Iterator

from kinesuit.link.events import Event, Health
from kinesuit.link.link import Link
from kinesuit.motion.pose import Pose
from kinesuit.observer import Observer
from kinesuit.sources.source import MotionSource, follow


def follow_sensors(link: Link, label: str, seconds: float | None, observer: Observer) -> Iterator[Event]:
    """The link's own events, with no calibration."""
    end, said, finished = math.inf, "", False
    with observer.stoppable() as stopped:
        observer.tell(f"{label}. Ctrl-C stops.")
        while not finished and not stopped.is_set():
            finished = link.finished
            for event in link.events(0.1):
                end = min(end, event.time + (seconds or math.inf))
                if event.time > end:
                    return
                yield event
            said = _tell_if_new(observer, link.fault, said)


def follow_body(source: MotionSource, seconds: float | None, observer: Observer) -> Iterator[Event | Pose]:
    """Poses from the end of calibration on, with jumps, and each sensor's health as it changes."""
    end, said, calibrated = math.inf, "", False
    known: set[Health] = set()
    with observer.stoppable() as stopped:
        observer.tell(f"{source.label}. Ctrl-C stops.")
        for update in follow(source):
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
            said = _tell_if_new(observer, update.link_fault or prompt or "Calibrated." * calibrated, said)
            if stopped.is_set():
                return


def _tell_if_new(observer: Observer, text: str, said: str) -> str:
    if text and text != said:
        observer.tell(text)
    return text
