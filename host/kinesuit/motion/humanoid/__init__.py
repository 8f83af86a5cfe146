"""Loading any humanoid's movement onto the standard body, and saving the standard body's."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

import numpy as np

from kinesuit.link.segments import Segment, both
from kinesuit.motion import anatomy, bvh, quaternion
from kinesuit.motion.floor import standing_height
from kinesuit.motion.humanoid.joints import NotHumanoidError
from kinesuit.motion.humanoid.retarget import HumanoidRig
from kinesuit.motion.humanoid.take import clip_from_motion, from_take, is_take
from kinesuit.motion.pose import Motion
from kinesuit.motion.quaternion import Array
from kinesuit.motion.skeleton import Clip

__all__ = [
    "HumanoidRig",
    "NotHumanoidError",
    "clip_from_motion",
    "load_motion",
    "motion_from_clip",
    "save_motion",
]

_ANKLE_RANGE = np.radians([-25, 40])
_CONTACT = 0.04
"""Metres over which the lowest point wanders while it is on the floor."""
_PINNED = 0.005
"""Metres of travel below which a file is taken to hold its hips still."""


def load_motion(path: Path, bone_map: Mapping[str, str] | None = None) -> Motion:
    clip = bvh.read(path)
    try:
        return motion_from_clip(clip, bone_map)
    except NotHumanoidError as reason:
        raise NotHumanoidError(f"{path} is not a humanoid: {reason}.") from None


def save_motion(path: Path, motion: Motion, *, private: bool = False) -> None:
    bvh.write(path, clip_from_motion(motion), private=private)


def motion_from_clip(clip: Clip, bone_map: Mapping[str, str] | None = None) -> Motion:
    """Kinesuit's own takes come back as they were. Others are set on the floor, starting at the origin."""
    if is_take(clip.skeleton) and not bone_map:
        return from_take(clip)
    rig = HumanoidRig.fit(clip, bone_map)
    motion = _level_missing_feet(rig.to_motion(clip))
    travel = clip.translations[:, clip.skeleton.lineage(rig.joints[Segment.PELVIS])] * rig.scale
    positions = _planted(motion) if np.ptp(travel, axis=0).max() < _PINNED else _lowered(motion)
    return replace(motion, positions=positions - [*positions[0, :2], 0])


def _level_missing_feet(motion: Motion) -> Motion:
    """Left square to its shank, a foot would dig its toes in at every squat."""
    rotations = motion.rotations.copy()
    for foot in (anatomy.INDEX[foot] for foot in both("foot") if foot not in motion.tracked):
        _, forward, up = quaternion.rotate(quaternion.inverse(rotations[:, foot]), quaternion.Z).T
        lift = np.arctan2(-forward, np.abs(up)).clip(*_ANKLE_RANGE)
        rotations[:, foot] = quaternion.multiply(rotations[:, foot], quaternion.about(quaternion.X, lift))
    return replace(motion, rotations=rotations)


def _planted(motion: Motion) -> Array:
    """Pelvis positions that keep the feet in place, where pinned hips would leave the legs dangling."""
    joints = anatomy.joint_positions(motion.rotations, np.zeros(3))
    ankles = joints[:, anatomy.FEET].mean(1)
    return np.column_stack([-ankles[:, :2], standing_height(motion.rotations)])


def _lowered(motion: Motion) -> Array:
    """One shift for the whole clip keeps jumps, and adds no jolt for a virtual sensor to feel."""
    heights = np.sort(motion.positions[:, 2] - standing_height(motion.rotations))
    # The floor is the low level at which the body spends longest. Its very lowest is often a passing error.
    low = heights[: len(heights) // 2 + 1]
    near = np.searchsorted(low, low + _CONTACT) - np.arange(len(low))
    first = near.argmax()
    return np.asarray(motion.positions - quaternion.Z * np.median(low[first : first + near[first]]))
