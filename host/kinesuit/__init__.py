"""Kinesuit's public Python API. Whatever is not named in `__all__` is internal."""

import importlib
from typing import TYPE_CHECKING

# Each waits until it is asked for: some load numpy, and the command must start before Ctrl-C can come.
if TYPE_CHECKING:
    from kinesuit.api import connect, connect_body
    from kinesuit.errors import KinesuitError
    from kinesuit.link.events import Event, Health, Landing, Orientations, RawSample, Takeoff
    from kinesuit.link.link import Link
    from kinesuit.motion.pose import Pose
    from kinesuit.sources.live_body import LiveBody, joint_degrees
    from kinesuit.sources.partial_pose import make_pose
    from kinesuit.sources.source import MotionSource, Update
    from kinesuit.sources.suit import Suit
else:
    _HOMES = (
        "errors link.events link.link api motion.pose "
        "sources.source sources.suit sources.partial_pose sources.live_body"
    )

    def __getattr__(name):
        """The lightest homes are searched first."""
        for home in _HOMES.split() if name in __all__ else []:
            if hasattr(module := importlib.import_module(f"kinesuit.{home}"), name):
                return getattr(module, name)
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")

    def __dir__():
        return sorted({*globals(), *__all__})


__all__ = [
    "Event",
    "Health",
    "KinesuitError",
    "Landing",
    "Link",
    "LiveBody",
    "MotionSource",
    "Orientations",
    "Pose",
    "RawSample",
    "Suit",
    "Takeoff",
    "Update",
    "connect",
    "connect_body",
    "joint_degrees",
    "make_pose",
]
