"""The calibrated body, for a program of the user's own."""

import sys
from collections.abc import Callable, Iterator
from typing import Self

from kinesuit.motion.angles import measured_degrees
from kinesuit.motion.pose import Pose
from kinesuit.observer import Observer
from kinesuit.sources.following import follow_body
from kinesuit.sources.source import MotionSource


class Listener(Observer):
    """Passes notices to a function, or else to standard error."""

    def __init__(self, hear: Callable[[str], object] | None) -> None:
        self._hear = hear or (lambda text: print(text, file=sys.stderr))

    def tell(self, text: str) -> None:
        self._hear(text)


class LiveBody:
    """Iterate over it for each `Pose` as it comes, from the end of calibration on."""

    def __init__(self, source: MotionSource, observer: Observer) -> None:
        self._source = source
        self._poses = (item for item in follow_body(source, None, observer) if isinstance(item, Pose))

    def __iter__(self) -> Iterator[Pose]:
        return self._poses

    def recentre(self) -> None:
        """Take the way that the wearer faces now as north."""
        self._source.recentre()

    def close(self) -> None:
        self._poses.close()
        self._source.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


def joint_degrees(pose: Pose) -> dict[str, float]:
    """The joint angles by name. Those that the worn sensors do not measure are left out."""
    return {name: float(angle) for name, angle in measured_degrees(pose.rotations, pose.tracked).items()}
