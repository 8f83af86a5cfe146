"""The same movement on the other side of the body: a reflection that swaps east with west."""

from collections.abc import Iterable

import numpy as np

from kinesuit.link.segments import Segment
from kinesuit.motion import anatomy
from kinesuit.motion.pose import Motion, Pose
from kinesuit.motion.quaternion import Array

_OTHER_SIDE = {"left": "right", "right": "left"}
_REFLECTED_ROTATION = np.array([1.0, 1.0, -1.0, -1.0])
_REFLECTED_POSITION = np.array([-1.0, 1.0, 1.0])


def mirror_name(name: str) -> str:
    """A segment's or an angle's name on the other side. Those of the midline stay as they are."""
    side, separator, rest = name.partition("_")
    return _OTHER_SIDE.get(side, side) + separator + rest


def mirror_segments(segments: Iterable[Segment]) -> frozenset[Segment]:
    return frozenset(Segment(mirror_name(segment)) for segment in segments)


_TWINS = [anatomy.INDEX[Segment(mirror_name(segment))] for segment in Segment]


def mirror_rotations(rotations: Array) -> Array:
    """World rotations, (..., 15, 4)."""
    return np.asarray(rotations[..., _TWINS, :] * _REFLECTED_ROTATION)


def mirror_pose(pose: Pose) -> Pose:
    position = pose.position * _REFLECTED_POSITION
    return Pose(pose.time, mirror_rotations(pose.rotations), position, mirror_segments(pose.tracked))


def mirror_motion(motion: Motion) -> Motion:
    positions = motion.positions * _REFLECTED_POSITION
    rotations = mirror_rotations(motion.rotations)
    return Motion(motion.frame_time, rotations, positions, mirror_segments(motion.tracked))
