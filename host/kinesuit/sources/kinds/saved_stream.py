"""The bytes that a device once sent."""

from collections.abc import Generator

from kinesuit.link.events import Event
from kinesuit.link.link import Link
from kinesuit.link.recording.saved_stream import read_stream
from kinesuit.link.transports import SavedStream
from kinesuit.sources.kinds.stored import StoredSensors


class StreamFile(StoredSensors):
    settable = False

    @property
    def label(self) -> str:
        return f"Saved stream {self.path.name}"

    def open_link(self, **settings: str | int | None) -> Link:
        return Link(SavedStream(self.path, real_time=True))

    def _look_ahead(self) -> tuple[list[Event], Generator[Event, None, None]]:
        events = read_stream(self.path)
        return events, (event for event in events)
