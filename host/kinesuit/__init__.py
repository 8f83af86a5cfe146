"""Kinesuit's public Python API. Whatever is not named in `__all__` is internal."""

import importlib
from typing import TYPE_CHECKING

# Each waits until it is asked for: some load numpy, and the command must start before Ctrl-C can come.
if TYPE_CHECKING:
    from kinesuit.api import connect
    from kinesuit.errors import KinesuitError
    from kinesuit.link.events import Event, Health, Landing, Orientations, RawSample, Takeoff
    from kinesuit.link.link import Link
    from kinesuit.motion.pose import Pose
    from kinesuit.sources.partial_pose import make_pose
    from kinesuit.sources.source import MotionSource, Update
    from kinesuit.sources.suit import Suit
else:
    _LATE = {
        "connect": "api",
        "KinesuitError": "errors",
        **dict.fromkeys(
            ["Event", "Health", "Landing", "Orientations", "RawSample", "Takeoff"], "link.events"
        ),
        "Link": "link.link",
        "make_pose": "sources.partial_pose",
        "Pose": "motion.pose",
        "MotionSource": "sources.source",
        "Update": "sources.source",
        "Suit": "sources.suit",
    }

    def __getattr__(name):
        if name not in _LATE:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(importlib.import_module(f"kinesuit.{_LATE[name]}"), name)

    def __dir__():
        return sorted({*globals(), *_LATE})


__all__ = [
    "Event",
    "Health",
    "KinesuitError",
    "Landing",
    "Link",
    "MotionSource",
    "Orientations",
    "Pose",
    "RawSample",
    "Suit",
    "Takeoff",
    "Update",
    "connect",
    "make_pose",
]
