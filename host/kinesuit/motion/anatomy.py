"""The standard body: a 1.75 m figure of fifteen rigid segments.

Each segment's axes are x right, y forward and z up when the figure is in the neutral pose: upright, facing
north, arms hanging with the palms to the thighs. A segment's origin is the joint with its parent, and the
pelvis's lies between the hips. Arrays hold segments in the order of `Segment`.
"""

import numpy as np

from kinesuit.link.segments import Segment, both
from kinesuit.motion import quaternion
from kinesuit.motion.quaternion import Array

SEGMENTS = tuple(Segment)
INDEX = {segment: index for index, segment in enumerate(SEGMENTS)}
PELVIS, TRUNK, HEAD = (INDEX[segment] for segment in (Segment.PELVIS, Segment.TRUNK, Segment.HEAD))
THIGHS, SHANKS, FEET, UPPER_ARMS, FOREARMS = (
    [INDEX[segment] for segment in both(part)] for part in ("thigh", "shank", "foot", "upper_arm", "forearm")
)
"""Each is the left's index and the right's."""

THIGH_LENGTH = 0.43
SHANK_LENGTH = 0.42
ANKLE_HEIGHT = 0.07
HIP_HEIGHT = THIGH_LENGTH + SHANK_LENGTH + ANKLE_HEIGHT

# Parent, origin in the parent's axes, and far end in its own axes; the left side mirrors the right.
_RIGHT_SIDE = {
    "pelvis": (None, (0, 0, 0), (0, 0, 0.10)),
    "trunk": ("pelvis", (0, 0, 0.10), (0, 0, 0.47)),
    "head": ("trunk", (0, 0, 0.47), (0, 0, 0.26)),
    "right_upper_arm": ("trunk", (0.19, 0, 0.41), (0, 0, -0.30)),
    "right_forearm": ("right_upper_arm", (0, 0, -0.30), (0, 0, -0.26)),
    "right_hand": ("right_forearm", (0, 0, -0.26), (0, 0, -0.18)),
    "right_thigh": ("pelvis", (0.09, 0, 0), (0, 0, -THIGH_LENGTH)),
    "right_shank": ("right_thigh", (0, 0, -THIGH_LENGTH), (0, 0, -SHANK_LENGTH)),
    "right_foot": ("right_shank", (0, 0, -SHANK_LENGTH), (0, 0.18, -ANKLE_HEIGHT)),
}
_PARENT_NAMES, _ORIGINS, _ENDS = zip(
    *(_RIGHT_SIDE[s.replace("left", "right")] for s in SEGMENTS), strict=True
)
_SIDES = np.array([(-1.0 if "left" in segment else 1.0, 1.0, 1.0) for segment in SEGMENTS])

PARENT = {
    segment: Segment(parent.replace("right", "left") if "left" in segment else parent)
    for segment, parent in zip(SEGMENTS, _PARENT_NAMES, strict=True)
    if parent
}
PARENT_INDEX = [INDEX[PARENT.get(segment, segment)] for segment in SEGMENTS]
"""The pelvis stands as its own parent."""
OFFSETS: Array = _SIDES * _ORIGINS
ENDS: Array = _SIDES * _ENDS


def _lineage(segment: Segment) -> list[Segment]:
    return [segment, *_lineage(PARENT[segment])] if segment in PARENT else [segment]


_LINEAGE = np.array([[other in _lineage(segment) for other in SEGMENTS] for segment in SEGMENTS], float)


def joint_positions(rotations: Array, pelvis: Array) -> Array:
    """Each segment's origin, (..., 15, 3), from world rotations (..., 15, 4) and the pelvis's (..., 3)."""
    bones = quaternion.rotate(rotations[..., PARENT_INDEX, :], OFFSETS)
    return np.asarray(_LINEAGE @ bones + pelvis[..., None, :])
