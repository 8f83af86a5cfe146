"""What `--source` means. It loads no numpy, so `--help` and programs that read boards stay quick."""

import pkgutil
import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Generator
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING

from kinesuit.errors import KinesuitError
from kinesuit.link.settings import Settings
from kinesuit.motion import STANDARD_HEIGHT
from kinesuit.motion.ability import Ability, Limits, Start, ability_of
from kinesuit.observer import NOBODY, Observer

if TYPE_CHECKING:
    from kinesuit.link.link import Link
    from kinesuit.motion.body import Calibration
    from kinesuit.sources.sensors import Sensors
    from kinesuit.sources.source import Actor, MotionSource, Mover, Update

ANY_BOARD = "board"
_RECORDING = r".*\.(csv|gz|txt|tsv|zip)"

KINDS = (
    ("plug_in.PlugIn", r".+?\.py(:.*)?", "PLUG_IN.py[:ARGUMENT]"),
    ("boards.Boards", ANY_BOARD, "'board' or a board's port"),
    ("phones.Phones", "phone(:.*)?", "'phone[:ADDRESS:PORT]', phones' browsers"),
    ("trackers.SlimeTrackers", "slimevr(:.*)?", "'slimevr[:ADDRESS:PORT]', SlimeVR trackers and owoTrack"),
    ("simulated.SimulatedWearer", "simulated(:.*)?", "'simulated[:TROUBLE]'"),
    (
        "simulated.RoamingWearer",
        "roaming(:.*)?",
        "'roaming', a simulated wearer who walks, jumps and lies down",
    ),
    (
        "recording.RawRecording",
        _RECORDING,
        "a raw recording (.csv, .csv.gz), or a device's own file, folder or zip",
    ),
    ("saved_stream.StreamFile", r".*\.bin", "a saved stream (.bin)"),
    ("bvh.BvhFile", r".*\.bvh", "a .bvh file"),
)
"""The class in kinds/, imported only when chosen; the names that choose it; and its help."""

KINDS_IN_WORDS = "; ".join(words for _, _, words in KINDS)


@dataclass(frozen=True)
class SourceChoice:
    """What the user asked for."""

    name: str | None = None
    """None stands for the boards that can be found."""
    firmware: str = "node"
    settings: Settings = field(default_factory=dict)
    pose: Start = "standing"
    window: tuple[float, float] | None = None
    """The seconds of a file in which `pose` is held."""
    observer: Observer = NOBODY
    height: float = STANDARD_HEIGHT
    """The wearer's, in metres."""
    limits: Callable[[], Limits] = dict
    """Gives the wearer's prescribed limits. It is called only where they may be asked to move."""

    def ability(self) -> Ability:
        return replace(ability_of(self.pose), limits=self.limits())

    def find(self, or_simulate: bool = False) -> "Origin":
        """Only screens simulate unasked, since they say so. Other output could pass for a real wearer's."""
        from kinesuit.link.transports import looks_like_port

        name = self.name or ("simulated" if or_simulate and not self._a_board_answers() else ANY_BOARD)
        by_nature = ANY_BOARD if looks_like_port(name) else _RECORDING if Path(name).is_dir() else None
        for kind, names, _ in KINDS:
            if re.fullmatch(names, name, re.IGNORECASE) or names == by_nature:
                origin: Origin = pkgutil.resolve_name(f"kinesuit.sources.kinds.{kind}")(self, name)
                return origin
        raise KinesuitError(f"Cannot tell what {name!r} is. Give one of these: {KINDS_IN_WORDS}.")

    def _a_board_answers(self) -> bool:
        from kinesuit.link.merge.discovery import NoBoardError, open_boards

        try:
            open_boards(None, {}).close()
        except NoBoardError as error:
            for problem in error.problems:
                self.observer.tell(problem)
            return False
        return True


class Origin(ABC):
    """Where motion comes from, not yet opened. A kind that gives poses writes only `open`."""

    simulated = False
    """It is acted out by the `actor` that it is opened with. Other kinds ignore that, and `ready`."""
    stored = False
    """It comes from a file, so it starts again when opened again, and is nobody's effort here and now."""
    has_sensors = False
    sees_jumps = True
    keeps_calibration = False
    """Its sensors' own errors are stored with them, and can be read and changed."""
    placed_by_host = False
    """Its sensors are trackers, whose places on the body are kept on this computer."""
    title = ""
    """What goes before the file's name on screen."""
    bvh: Path | None = None
    """The BVH file that holds the whole of it, if one does."""

    def __init__(self, choice: SourceChoice, name: str) -> None:
        self.choice, self.name, self.path = choice, name, Path(name)

    @property
    def label(self) -> str:
        return f"{self.title} {self.path.name}" if self.title else self.path.name

    @abstractmethod
    def open(self, actor: "Actor | None" = None, ready: bool = False) -> "MotionSource":
        """The wearer's body in real time. If `ready`, a simulated wearer arrives calibrated."""

    def updates(self, actor: "Actor | None" = None, ready: bool = False) -> Generator["Update", None, None]:
        """All that `open` would give, until one is `finished`. What is stored comes as fast as it can."""
        from kinesuit.sources.source import follow

        with self.open(actor, ready) as source:
            yield from follow(source)

    def open_link(self, **settings: str | int | None) -> "Link":
        """The sensors themselves in real time, with no body model."""
        raise KinesuitError(f"{self.label} gives poses, and no sensors' readings.")

    def open_sensors(self, head: "Mover | None") -> "Sensors":
        """For a game that needs no calibration. A simulated wearer has one sensor, on this `head`."""
        from kinesuit.sources.sensors import PosedSensors

        return PosedSensors(self.open())


class SensorOrigin(Origin):
    """A kind that gives sensors' orientations writes only `open_link`."""

    has_sensors = True
    settable = True
    """Whether there is firmware to take settings."""

    @abstractmethod
    def open_link(self, **settings: str | int | None) -> "Link":
        """`settings` overrule the user's."""

    def calibration(self) -> "Calibration | None":
        """With none, the wearer is guided through one."""
        return None

    def open(self, actor: "Actor | None" = None, ready: bool = False) -> "MotionSource":
        from kinesuit.sources.suit import Suit

        calibration = self.calibration()  # first, since it is slow and a link does not wait
        start = self.choice.pose if calibration else self.choice.ability()
        return Suit(
            self.open_link(), self.label, start, calibration, self.choice.height, self.choice.observer
        )

    def open_sensors(self, head: "Mover | None") -> "Sensors":
        from kinesuit.sources.sensors import LinkedSensors

        # Set even when it is the default, so that the screen is right about a board that has stored another.
        detector = str(self.choice.settings.get("detector") or "push")
        return LinkedSensors(self._open_head(head, detector), self.label, detector if self.settable else "")

    def _open_head(self, head: "Mover | None", detector: str) -> "Link":
        return self.open_link(detector=detector)
