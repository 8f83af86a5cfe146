"""Opens whichever motion source the user named. Imports wait, so that `--help` stays quick."""

import re
from dataclasses import dataclass, replace
from enum import Enum, auto
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Self

import click

from kinesuit.errors import KinesuitError
from kinesuit.link.settings import Settings
from kinesuit.link.transports import SavedStream, looks_like_port

if TYPE_CHECKING:
    from kinesuit.link.link import Link
    from kinesuit.sim.performer import SimulatedSuit
    from kinesuit.sources.source import MotionSource
    from kinesuit.sources.stored import StoredSuit

ANY_BOARD = "board"


class Kind(Enum):
    SIMULATED = auto()
    BOARD = auto()
    RECORDING = auto()
    STREAM = auto()
    BVH = auto()
    PLUG_IN = auto()


_PLUG_IN = re.compile(r"(.+?\.py)(?::(.*))?", re.IGNORECASE)
_KINDS = {".csv": Kind.RECORDING, ".gz": Kind.RECORDING, ".bin": Kind.STREAM, ".bvh": Kind.BVH}


@dataclass(frozen=True)
class SourceChoice:
    name: str | None
    """None stands for the boards that can be found, and failing that for a simulated wearer."""
    firmware: str
    settings: Settings
    pose: str
    window: tuple[float, float] | None

    @property
    def path(self) -> Path:
        return Path(self.name or "")

    @cached_property
    def kind(self) -> Kind:
        if self.name is None:
            return Kind.BOARD if _a_board_answers() else Kind.SIMULATED
        if self.name.lower() == "simulated":
            return Kind.SIMULATED
        if _PLUG_IN.fullmatch(self.name):
            return Kind.PLUG_IN
        if self.name.lower() == ANY_BOARD or looks_like_port(self.name):
            return Kind.BOARD
        if self.path.suffix.lower() not in _KINDS:
            raise KinesuitError(
                f"Cannot tell what {self.name!r} is. Give a board's port, 'board', 'simulated', "
                "or a file that ends in .csv, .csv.gz, .bin, .bvh or .py."
            )
        return _KINDS[self.path.suffix.lower()]

    @property
    def label(self) -> str:
        return {
            Kind.SIMULATED: "Simulated wearer",
            Kind.BOARD: f"Suit on {self._port}" if self._port else "Suit",
            Kind.RECORDING: f"Recording {self.path.name}",
            Kind.STREAM: f"Saved stream {self.path.name}",
        }.get(self.kind, self.path.name)

    @property
    def has_sensors(self) -> bool:
        return self.kind in (Kind.SIMULATED, Kind.BOARD, Kind.RECORDING, Kind.STREAM)

    def never_simulated_unasked(self) -> Self:
        """For commands whose output could be taken for a real wearer's."""
        return self if self.name else replace(self, name=ANY_BOARD)

    def open(self, ready: bool = False) -> "MotionSource":
        """Start it in real time. If `ready`, a simulated wearer arrives calibrated."""
        from kinesuit.motion.humanoid import load_motion
        from kinesuit.sources.plug_in import open_plug_in
        from kinesuit.sources.source import Playback
        from kinesuit.sources.suit import Suit

        match self.kind:
            case Kind.SIMULATED:
                return self._simulated_wearer(self.settings, ready)
            case Kind.BVH:
                return Playback(load_motion(self.path), self.label)
            case Kind.PLUG_IN:
                file, argument = _PLUG_IN.findall(self.name or "")[0]
                return open_plug_in(Path(file), argument)
            case Kind.BOARD:
                calibration = None
            case Kind.STREAM | Kind.RECORDING:
                calibration = self.stored.calibration()
        return Suit(self.open_link(), self.label, self.pose, calibration)

    def open_link(self, **settings: str | int | None) -> "Link":
        """The sensors themselves in real time, with no body model."""
        from kinesuit.link.firmware import open_firmware
        from kinesuit.link.link import Link
        from kinesuit.link.merge.discovery import open_boards
        from kinesuit.link.recording.injection import FedLink

        settings = {**self.settings, **settings}
        match self.kind:
            case Kind.SIMULATED:
                return self._simulated_wearer(settings).link
            case Kind.BOARD:
                return open_boards(self._port, settings)
            case Kind.STREAM:
                return Link(SavedStream(self.path, real_time=True))
            case Kind.RECORDING:
                feed = self.stored.recording.feed()
                return FedLink(open_firmware(self.firmware), feed, settings)
        raise KinesuitError(f"{self.label} gives poses, and no sensors' readings.")

    @cached_property
    def stored(self) -> "StoredSuit":
        """For a recording or a saved stream."""
        from kinesuit.sources.stored import StoredSuit

        return StoredSuit(self.path, self.firmware, self.settings, self.pose, self.window)

    @property
    def _port(self) -> str | None:
        return self.name if self.name and looks_like_port(self.name) else None

    def _simulated_wearer(self, settings: Settings, ready: bool = False) -> "SimulatedSuit":
        from kinesuit.coach.postures import POSTURES
        from kinesuit.motion.sequence import tour
        from kinesuit.sim.performer import SimulatedSuit

        routine = tour([posture.pose for posture in POSTURES])
        return SimulatedSuit(routine, self.firmware, settings, self.pose, ready)


def _a_board_answers() -> bool:
    from kinesuit.link.merge.discovery import NoBoardError, open_boards

    try:
        open_boards(None, {}).close()
    except NoBoardError as error:
        for problem in error.problems:
            click.echo(problem, err=True)
        return False
    return True
