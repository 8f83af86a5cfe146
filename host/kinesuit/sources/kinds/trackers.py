"""SlimeVR trackers and owoTrack phones on the network."""

from typing import TYPE_CHECKING

from kinesuit.errors import KinesuitError
from kinesuit.link.trackers.flock import Address
from kinesuit.link.trackers.listener import TrackerLink
from kinesuit.link.trackers.places import load_places
from kinesuit.sources.choice import SensorOrigin
from kinesuit.sources.kinds.address import address_in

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
        return address_in(self.name, _USUAL_ADDRESS[1]) if ":" in self.name else _USUAL_ADDRESS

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
