"""Building motions out of poses and other motions."""

from collections.abc import Sequence

import numpy as np

from kinesuit.motion import floor, quaternion
from kinesuit.motion.pose import Motion, Pose
from kinesuit.motion.quaternion import Array

FRAME_TIME = 0.01


def ease(share: Array) -> Array:
    """From 0 to 1 with the least jerk, as people move."""
    share = np.clip(share, 0, 1)
    return np.asarray(share**3 * (10 - 15 * share + 6 * share**2))


def glide(start: Pose, end: Pose, seconds: float, frame_time: float = FRAME_TIME) -> Motion:
    """A smooth change of pose that stays on the floor. From a pose to itself, it is a hold."""
    share = ease(np.linspace(0, 1, max(round(seconds / frame_time), 1) + 1))[:, None]
    rotations = quaternion.slerp(start.rotations, end.rotations, share)
    positions = start.position + (end.position - start.position) * share
    heights = floor.standing_height(rotations)
    positions[:, 2] += heights - (heights[0] + (heights[-1] - heights[0]) * share[:, 0])
    return Motion(frame_time, rotations, positions)


def join(motions: Sequence[Motion], frame_time: float = FRAME_TIME) -> Motion:
    """One after another. Each should start where the one before ends."""
    parts = [m.sample(np.arange(round(m.duration / frame_time), dtype=float) * frame_time) for m in motions]
    parts.append((motions[-1].rotations[-1:], motions[-1].positions[-1:]))
    rotations, positions = (np.concatenate(arrays) for arrays in zip(*parts, strict=True))
    return Motion(frame_time, rotations, positions, frozenset.intersection(*(m.tracked for m in motions)))


def after_lead_in(lead_in: Motion, motion: Motion, seconds: float = 1.5) -> Motion:
    """`lead_in`, a glide to where `motion` starts, and then `motion`, all at `motion`'s frame rate."""
    bridge = glide(lead_in.pose_at(lead_in.duration), motion.pose_at(0), seconds, motion.frame_time)
    return join([lead_in, bridge, motion], motion.frame_time)


def tour(poses: Sequence[Pose], hold_seconds: float = 3.0) -> Motion:
    """From standing into each pose in turn, holding it, and back to standing each time."""
    standing = Pose()
    legs = [((standing, pose, 1.6), (pose, pose, hold_seconds), (pose, standing, 1.4)) for pose in poses]
    return join([glide(*leg) for visit in legs for leg in visit])
