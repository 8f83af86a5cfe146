"""Passing a source's motion on to other programs."""

import json
from collections.abc import Iterator

from kinesuit.link.events import Event
from kinesuit.motion.pose import Pose
from kinesuit.relay.osc import OscSender, osc_messages
from kinesuit.relay.records import to_record
from kinesuit.relay.vmc import vmc_messages
from kinesuit.sources.choice import Origin
from kinesuit.sources.following import follow_body, follow_sensors


def json_lines(origin: Origin, what: str | None, seconds: float | None) -> Iterator[str]:
    for record in filter(None, map(to_record, _items(origin, what, seconds))):
        yield json.dumps(record, separators=(",", ":"))


def send(origin: Origin, what: str | None, seconds: float | None, to: tuple[str, int], vmc: bool) -> None:
    """As OSC bundles, or as VMC, which carries only a body."""
    sender = OscSender(*to)
    for item in _items(origin, "body" if vmc else what, seconds):
        if not vmc:
            sender.send(osc_messages(item))
        elif isinstance(item, Pose):
            sender.send(vmc_messages(item))


def _items(origin: Origin, what: str | None, seconds: float | None) -> Iterator[Event | Pose]:
    """`what` is `body` or `sensors`. With none, it is the sensors if there are any."""
    if what == "body" or not (what or origin.has_sensors):
        with origin.open() as source:
            yield from follow_body(source, seconds, origin.choice.observer)
    else:
        with origin.open_link() as link:
            yield from follow_sensors(link, origin.label, seconds, origin.choice.observer)
