"""The one interface through which every screen gets its motion."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

from kinesuit.link.events import Health, Landing, Orientations, Takeoff
from kinesuit.motion.pose import Motion, Pose


@dataclass(frozen=True)
class Prompt:
    """What the wearer must do before their motion can be trusted."""

    text: str
    progress: float = 0.0
    """From 0 to 1."""
    problem: str = ""
    """Why the last try failed."""
    example: Pose | None = None
    """The posture to copy."""


@dataclass(frozen=True)
class Update:
    """What happened since the last read, oldest first, and the state now."""

    poses: Sequence[Pose] = ()
    jumps: Sequence[Takeoff | Landing] = ()
    sensors: Sequence[Health] = ()
    prompt: Prompt | None = None
    link_fault: str = ""
    finished: bool = False
    orientations: Sequence[Orientations] = ()
    """Where there are sensors, what they read for each pose: on the body or not, and uncalibrated."""


class MotionSource(ABC):
    """A suit, a recording, an expert or another maker's device. Only `read` must be written."""

    label = ""
    """Says on screen where the motion comes from."""
    simulated = False
    """No person made this motion. Screens show the label in amber, and the coach keeps the results apart."""

    @abstractmethod
    def read(self, now: float) -> Update:
        """Return at once with whatever is new. `now` is the seconds since the first read.

        Rules keep time by the poses' own stamps, so their results do not depend on how often this is called.
        """

    def calibrate(self) -> None:  # noqa: B027
        """Start the body calibration again."""

    def recentre(self) -> None:  # noqa: B027
        """Take the way that the wearer faces now as north."""

    def close(self) -> None:  # noqa: B027
        """Release ports, processes and threads."""

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


class Playback(MotionSource):
    """A stored motion, played once at its own speed."""

    def __init__(self, motion: Motion, label: str = "") -> None:
        self.label = label
        self._motion = motion
        self._played = 0

    def read(self, now: float) -> Update:
        motion = self._motion
        due = range(self._played, min(int(now / motion.frame_time) + 1, len(motion)))
        self._played += len(due)
        poses = [
            Pose(frame * motion.frame_time, motion.rotations[frame], motion.positions[frame], motion.tracked)
            for frame in due
        ]
        return Update(poses, finished=self._played == len(motion))
