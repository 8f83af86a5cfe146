"""SlimeVR trackers and owoTrack phones on the network."""

import ipaddress
import re
from contextlib import suppress
from typing import TYPE_CHECKING

from kinesuit.errors import KinesuitError
from kinesuit.link.trackers.flock import Address
from kinesuit.link.trackers.listener import TrackerLink
from kinesuit.link.trackers.places import load_places
from kinesuit.sources.choice import SensorOrigin

if TYPE_CHECKING:
    from kinesuit.sources.source import Actor, MotionSource

_USUAL_ADDRESS = "0.0.0.0", 6969
"""Trackers seek their server by broadcast, which only a socket on every address hears."""


class SlimeTrackers(SensorOrigin):
    settable = sees_jumps = False
    placed_by_host = True

    @property
    def label(self) -> str:
        return "SlimeVR trackers"

    @property
    def address(self) -> Address:
        if ":" not in self.name:
            return _USUAL_ADDRESS
        if match := re.fullmatch(r"\w+:(.+):(\d{1,5})", self.name.lower().replace("localhost", "127.0.0.1")):
            with suppress(ValueError):
                if int(match[2]) < 2**16:
                    return str(ipaddress.IPv4Address(match[1])), int(match[2])
        raise KinesuitError(
            f"{self.name!r} needs an IPv4 address and a port, as in slimevr:192.168.1.20:6969, or neither."
        )

    def open_link(self, **settings: str | int | None) -> TrackerLink:
        if settings.get("raw") is True:
            raise KinesuitError("SlimeVR trackers send no raw samples. Record a take instead, with --out.")
        return TrackerLink(self.address)

    def open(self, actor: "Actor | None" = None, ready: bool = False) -> "MotionSource":
        if not load_places():
            self.choice.observer.tell(
                f"No tracker has a place on the body yet. Run `kinesuit setup place --source {self.name}`."
            )
        return super().open(actor, ready)
