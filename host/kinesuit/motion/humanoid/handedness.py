"""Files in left-handed axes, as some Kinect savers write. Read as they stand, they show a mirror image."""

from dataclasses import replace

import numpy as np

from kinesuit.link.segments import LIMBS, Segment, Side, both
from kinesuit.motion.humanoid.axes import Figure
from kinesuit.motion.quaternion import normalise
from kinesuit.motion.skeleton import Clip, Skeleton

REFLECTED_PLACE, REFLECTED_TURN = np.array([-1.0, 1, 1]), np.array([1.0, 1, -1, -1])
"""Factors that reverse the x axis, for a position and for a quaternion."""
_BENT = np.sin(np.radians(20))
_CLEAR = 0.35


def is_left_handed(clip: Clip, joints: dict[Segment, int]) -> bool:
    """Knees and toes point forwards. Whether they say that what is named right is on the left."""
    figure = Figure(clip, joints)
    right = normalise(figure.across(both("thigh")))
    knees, toes = [], []
    for thigh, shank, foot in (LIMBS[side, "leg"] for side in Side):
        lower = normalise(figure.bone(shank, foot))
        hinges = np.cross(lower, normalise(figure.bone(thigh, shank)))
        knees += (normalise(hinges) * right).sum(-1)[np.linalg.norm(hinges, axis=-1) > _BENT].tolist()
        if foot in joints:
            toes += (np.cross(lower, normalise(figure.bone(foot))) * right).sum(-1).tolist()
    signs = [np.mean(sign) for sign in (knees, toes) if sign]
    return bool(signs and min(signs) < -_CLEAR and max(signs) < _CLEAR)


def reflected_skeleton(skeleton: Skeleton) -> Skeleton:
    ends = skeleton.end_offsets * REFLECTED_PLACE
    return replace(skeleton, offsets=skeleton.offsets * REFLECTED_PLACE, end_offsets=ends)


def reflected(clip: Clip) -> Clip:
    turns, places = clip.rotations * REFLECTED_TURN, clip.translations * REFLECTED_PLACE
    return Clip(reflected_skeleton(clip.skeleton), clip.frame_time, turns, places)
