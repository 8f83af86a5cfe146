"""Passing a source's motion on to other programs."""

import json
import threading
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass, field
from pathlib import Path

from kinesuit.link.events import Event, Health
from kinesuit.motion.pose import Pose
from kinesuit.relay.avatar import read_avatar
from kinesuit.relay.gesture import RecentreGesture
from kinesuit.relay.osc import OscSender, osc_messages
from kinesuit.relay.records import to_record
from kinesuit.relay.vmc import Vmc
from kinesuit.relay.vrchat import VrChat
from kinesuit.sources.choice import Origin
from kinesuit.sources.following import follow_body, follow_sensors

Address = tuple[str, int]


@dataclass(frozen=True)
class Outflow:
    """What is to be sent. Each method sends it in one form, until it ends."""

    origin: Origin
    what: str | None = None
    """`body` or `sensors`. With none, it is the sensors if there are any."""
    seconds: float | None = None
    gesture: bool = False
    """Whether the wearer's arms can ask to recentre."""
    recentre: threading.Event = field(default_factory=threading.Event)
    """Set it, from any thread, to ask."""

    @property
    def is_body(self) -> bool:
        return self.what == "body" or not (self.what or self.origin.has_sensors)

    def json_lines(self) -> Iterator[str]:
        return filter(None, map(_line, self._items()))

    def serve(self, at: Address, origins: Collection[str]) -> None:
        from kinesuit.relay.websocket import Broadcaster

        observer = self.origin.choice.observer
        with Broadcaster(*at, origins, observer) as server:
            observer.tell(f"Serving on ws://{f'[{at[0]}]' if ':' in at[0] else at[0]}:{server.port}")
            for item in self._items():
                if line := _line(item):
                    server.send(line, item.sensor if isinstance(item, Health) else "")

    def send_osc(self, to: Address) -> None:
        sender = OscSender(*to)
        for item in self._items():
            sender.send(osc_messages(item))

    def send_vmc(self, to: Address, avatar: Path | None) -> None:
        sender, vmc = OscSender(*to), Vmc(read_avatar(avatar) if avatar else None)
        if not avatar:
            self.origin.choice.observer.tell(
                "To keep your avatar's shape, give --avatar FILE.vrm, "
                "or tell the receiver to ignore bone positions."
            )
        for item in self._items():
            if isinstance(item, Pose):
                sender.send(vmc.messages(item))

    def send_vrchat(self, to: Address) -> None:
        sender, vrchat = OscSender(*to), VrChat()
        for item in self._items(vrchat.recentre):
            if isinstance(item, Pose):
                sender.send(vrchat.messages(item))

    def _items(self, recentred: Callable[[], None] = lambda: None) -> Iterator[Event | Pose]:
        """`recentred` is called just before the first pose that faces the new way."""
        observer = self.origin.choice.observer
        if not self.is_body:
            with self.origin.open_link() as link:
                yield from follow_sensors(link, self.origin.label, self.seconds, observer)
            return
        gesture = RecentreGesture()
        with self.origin.open() as source:

            def between_reads() -> None:
                if self.recentre.is_set():
                    self.recentre.clear()
                    source.recentre()
                    recentred()
                    observer.tell("Recentred.")

            for item in follow_body(source, self.seconds, observer, between_reads):
                if self.gesture and isinstance(item, Pose) and gesture.completed_by(item):
                    self.recentre.set()
                yield item


def _line(item: Event | Pose) -> str:
    return json.dumps(record, separators=(",", ":")) if (record := to_record(item)) else ""
