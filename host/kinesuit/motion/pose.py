"""The standard body at an instant, and over time."""

from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from kinesuit.link.segments import Segment
from kinesuit.motion import anatomy, quaternion
from kinesuit.motion.quaternion import Array

ALL_SEGMENTS = frozenset(Segment)


class Hindsight(NamedTuple):
    """A jump's height is known only on landing: the metres by which the poses at `times` were too low."""

    times: Array
    rises: Array


@dataclass(frozen=True, eq=False)
class Pose:
    """With no arguments, the neutral pose."""

    time: float = 0.0
    rotations: Array = field(default_factory=lambda: np.tile(quaternion.IDENTITY, (len(Segment), 1)))
    """(15, 4): from each segment's axes to east-north-up."""
    position: Array = field(default_factory=lambda: np.array([0.0, 0.0, anatomy.HIP_HEIGHT]))
    """The pelvis, in metres. The floor is z = 0."""
    tracked: frozenset[Segment] = ALL_SEGMENTS
    """The segments that were measured. The others are inferred."""
    size: float = 1.0
    """The wearer's height over the standard body's. Multiply positions by it for metres in their room."""
    hindsight: Hindsight | None = None

    def rotation(self, segment: Segment) -> Array:
        return np.asarray(self.rotations[anatomy.INDEX[segment]])

    def joint_positions(self) -> Array:
        return anatomy.joint_positions(self.rotations, self.position)


class SteadyFrames:
    frame_time: float
    rotations: Array

    def __len__(self) -> int:
        return len(self.rotations)

    @property
    def times(self) -> Array:
        return np.arange(len(self), dtype=float) * self.frame_time

    @property
    def duration(self) -> float:
        return (len(self) - 1) * self.frame_time


@dataclass(frozen=True, eq=False)
class Motion(SteadyFrames):
    """Poses at a steady rate, the first at time 0."""

    frame_time: float
    rotations: Array
    """(frames, 15, 4)"""
    positions: Array
    """(frames, 3)"""
    tracked: frozenset[Segment] = ALL_SEGMENTS
    size: float = 1.0

    def sample(self, times: Array) -> tuple[Array, Array]:
        """Rotations and positions at any times. Before the start and past the end, the pose holds."""
        return interpolate(self.rotations, self.positions, times / self.frame_time)

    def pose_at(self, time: float) -> Pose:
        rotations, positions = self.sample(np.array([time]))
        return Pose(time, rotations[0], positions[0], self.tracked, self.size)


def interpolate(rotations: Array, positions: Array, frames: Array) -> tuple[Array, Array]:
    """Rotations (n, joints, 4) and positions (n, ...) at fractional frame numbers."""
    frames = np.clip(frames, 0, len(rotations) - 1)
    before = frames.astype(int)
    after = np.minimum(before + 1, len(rotations) - 1)
    share = frames - before
    moved = (positions[after] - positions[before]) * share.reshape(-1, *[1] * (positions.ndim - 1))
    return quaternion.slerp(rotations[before], rotations[after], share[:, None]), positions[before] + moved
