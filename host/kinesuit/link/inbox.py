"""Where events wait between the thread that reads them and the program that takes them."""

import threading
from collections import deque
from collections.abc import Collection

from kinesuit.link.events import Event, Health, Orientations, Quaternion

_KEPT_EVENTS = 50_000


class Inbox:
    """It also keeps each sensor's newest orientation and health."""

    def __init__(self) -> None:
        self.orientations: dict[str, Quaternion] = {}
        self.health: dict[str, Health] = {}
        """Replaced and never changed, so that any thread may go through it."""
        self._events: deque[Event] = deque(maxlen=_KEPT_EVENTS)
        self._news = threading.Condition()

    def deliver(self, events: list[Event], sensors: Collection[str] | None = None) -> None:
        """`sensors` are the only names still in use, where a name can be given up."""
        with self._news:
            for event in events:
                if isinstance(event, Orientations):
                    self.orientations.update(event.quaternions)
                elif isinstance(event, Health):
                    known = self.health | {event.sensor: event}
                    self.health = {name: h for name, h in known.items() if sensors is None or name in sensors}
                    if not event.present:
                        self.orientations.pop(event.sensor, None)
            self._events += events
            self._news.notify_all()

    def take(self, timeout: float) -> list[Event]:
        with self._news:
            self._news.wait_for(lambda: self._events, timeout)
            events = list(self._events)
            self._events.clear()
        return events
