"""Following a live source until it ends, the time is up, or the user stops it."""

import math
from collections.abc import Callable, Iterator

from kinesuit.link.events import Event, Health, Orientations
from kinesuit.link.link import Link
from kinesuit.motion.body import BodyModel
from kinesuit.motion.body.prompt import Prompt
from kinesuit.motion.pose import Pose
from kinesuit.observer import Observer
from kinesuit.sources.notices import Notices
from kinesuit.sources.source import MotionSource, follow

_UNHEEDED_SECONDS = 15.0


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


def follow_guided(
    link: Link, label: str, body: BodyModel, seconds: float | None, observer: Observer
) -> Iterator[Event]:
    """The link's own events from the first, while `body` guides the wearer and then for `seconds` more.

    If nobody follows the guide, as with sensors on a desk, the seconds count from the start.
    """
    began, end, said, notices = math.inf, math.inf, "", Notices(observer)
    for event in follow_sensors(link, label, None, observer):
        began = min(began, event.time)
        if event.time > end:
            return
        yield event
        if not isinstance(event, Orientations | Health):
            continue
        body.follow([event])
        notices.tell(body, body.troubles)
        said = _tell_if_new(observer, _words_of(body.prompt), said)
        patience = max(_UNHEEDED_SECONDS if body.guide.worn else 0.5, seconds or math.inf)
        if body.calibration:
            end = min(end, event.time + (seconds or math.inf))
        elif not body.guide.begun and event.time - began > patience:
            return


def follow_body(
    source: MotionSource,
    seconds: float | None,
    observer: Observer,
    between_reads: Callable[[], None] = lambda: None,
) -> Iterator[Event | Pose]:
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
            said = _tell_if_new(observer, update.link_fault or _words_of(update.prompt), said)
            if stopped.is_set():
                return
            between_reads()


def _words_of(prompt: Prompt | None) -> str:
    return f"{prompt.problem} {prompt.text}".strip() if prompt else ""


def _tell_if_new(observer: Observer, text: str, said: str) -> str:
    if text and text != said:
        observer.tell(text)
    return text
