"""Unity's humanoid bones, and its axes, which are left-handed: x right, y up, z forward."""

import numpy as np

from kinesuit.link.segments import Segment
from kinesuit.motion import quaternion
from kinesuit.motion.body.calibration import still_pose
from kinesuit.motion.quaternion import Array

_ARM, _LEG = ("UpperArm", "LowerArm", "Hand"), ("UpperLeg", "LowerLeg", "Foot")
_LIMBS = (side + bone for limb in (_ARM, _LEG) for side in ("Left", "Right") for bone in limb)
BONES = dict(zip(Segment, ("Hips", "Spine", "Head", *_LIMBS), strict=True))
T_POSE = still_pose("t-pose")


def from_t_pose(rotations: Array) -> Array:
    return quaternion.multiply(rotations, quaternion.inverse(T_POSE.rotations))


def place(east_north_up: Array) -> Array:
    return east_north_up[..., [0, 2, 1]]


def turn(rotation: Array) -> Array:
    """Still w, x, y, z. Swapping two axes is a reflection, which also reverses the sense of every turn."""
    return np.asarray(rotation[..., [0, 1, 3, 2]] * [1, -1, -1, -1])
