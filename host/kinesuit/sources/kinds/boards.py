"""Real hubs and nodes: the one on a port, or all that can be found."""

from kinesuit.link.link import Link
from kinesuit.link.merge.discovery import open_boards
from kinesuit.sources.choice import ANY_BOARD, SensorOrigin


class Boards(SensorOrigin):
    keeps_calibration = True

    @property
    def label(self) -> str:
        return f"Suit on {self._port}" if self._port else "Suit"

    def open_link(self, **settings: str | int | None) -> Link:
        return open_boards(self._port, {**self.choice.settings, **settings})

    @property
    def _port(self) -> str | None:
        return None if self.name.lower() == ANY_BOARD else self.name
