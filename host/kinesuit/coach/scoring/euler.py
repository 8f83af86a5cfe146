"""The usual measure, kept for comparison: the distance between Euler angles, with time stretched evenly."""

import numpy as np

from kinesuit.link.segments import Segment
from kinesuit.motion import anatomy, quaternion
from kinesuit.motion.quaternion import Array

_ROOT = anatomy.INDEX[Segment.PELVIS]
_SAMPLES = 100


def euler_distance(expert: Array, attempt: Array, judged: frozenset[Segment]) -> float:
    """The mean, in degrees, over time and the judged joints, from world rotations (frames, 15, 4)."""
    difference = _joint_eulers(expert) - _joint_eulers(attempt)
    joints = [anatomy.INDEX[segment] for segment in sorted(judged)]
    return float(np.degrees(np.linalg.norm(difference[:, joints], axis=-1).mean()))


def _joint_eulers(rotations: Array) -> Array:
    """Yaw, roll and pitch against the parent. Pitch comes last, where a bent knee cannot lock it."""
    world = rotations[np.linspace(0, len(rotations) - 1, _SAMPLES).round().astype(int)]
    local = quaternion.relative(world[:, anatomy.PARENT_INDEX], world)
    local[:, _ROOT] = world[:, _ROOT]
    matrix = quaternion.to_matrix(local)
    yaw = np.arctan2(matrix[..., 1, 0], matrix[..., 0, 0])
    roll = -np.arcsin(matrix[..., 2, 0].clip(-1, 1))
    pitch = np.arctan2(matrix[..., 2, 1], matrix[..., 2, 2])
    return np.stack([yaw, roll, pitch], axis=-1)
