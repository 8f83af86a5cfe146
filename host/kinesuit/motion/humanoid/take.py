"""The skeleton on which Kinesuit saves its own takes: Y up, centimetres, a T-pose, and the usual names.

BVH has no room for notes that every reader would skip, so a joint's rotation order says whether its segment
was measured (ZXY) or inferred (ZYX). The skeleton is as tall as its wearer. Its names and proportions are
the layout's version: a file that differs in either is read like any other humanoid's.
"""

from dataclasses import replace

import numpy as np

from kinesuit.link.segments import Segment
from kinesuit.motion import SHORTEST, STANDARD_HEIGHT, TALLEST, anatomy, quaternion
from kinesuit.motion.humanoid.axes import world_axes
from kinesuit.motion.humanoid.retarget import HumanoidRig
from kinesuit.motion.pose import Motion
from kinesuit.motion.skeleton import NO_PARENT, Clip, Skeleton

_MEASURED, _INFERRED = "ZXY", "ZYX"
_CENTIMETRE = 0.01
_ARM, _LEG = ("Arm", "ForeArm", "Hand"), ("UpLeg", "Leg", "Foot")
_NAMES = (
    "Hips",
    "Spine",
    "Head",
    *(s + bone for limb in (_ARM, _LEG) for s in ("Left", "Right") for bone in limb),
)


def _rig() -> HumanoidRig:
    axes = world_axes(quaternion.Y)
    raised = [(1 if "left" in s else -1) * s.endswith(("arm", "hand")) * np.pi / 2 for s in Segment]
    t_pose = quaternion.multiply(quaternion.inverse(axes), quaternion.about(quaternion.Y, raised))
    parents = [anatomy.INDEX[anatomy.PARENT[s]] if s in anatomy.PARENT else NO_PARENT for s in Segment]
    leaves = [joint for joint in range(len(parents)) if joint not in parents]
    offsets = quaternion.rotate(t_pose[parents], anatomy.OFFSETS) / _CENTIMETRE
    ends = quaternion.rotate(t_pose, anatomy.ENDS)[leaves] / _CENTIMETRE
    skeleton = Skeleton(_NAMES, tuple(parents), offsets, tuple(leaves), ends)
    alignments = dict(zip(Segment, t_pose, strict=True))
    return HumanoidRig(
        skeleton, anatomy.INDEX, alignments, axes, _CENTIMETRE, Clip.at_rest(skeleton).rotations[0]
    )


_RIG = _rig()


def is_take(skeleton: Skeleton) -> bool:
    own = _RIG.skeleton
    same_tree = (skeleton.names, skeleton.parents) == (own.names, own.parents)
    if not (same_tree and SHORTEST - 0.01 < (size := size_of(skeleton)) * STANDARD_HEIGHT < TALLEST + 0.01):
        return False
    return np.allclose(skeleton.offsets[1:], own.offsets[1:] * size, atol=1e-3)


def size_of(take: Skeleton) -> float:
    """Its height over the standard body's."""
    return round(float(np.linalg.norm(take.offsets[1:]) / np.linalg.norm(_RIG.skeleton.offsets[1:])), 5)


def scaled(clip: Clip, factor: float) -> Clip:
    if factor == 1:
        return clip
    old = clip.skeleton
    skeleton = replace(old, offsets=old.offsets * factor, end_offsets=old.end_offsets * factor)
    return replace(clip, skeleton=skeleton, translations=clip.translations * factor)


def clip_from_motion(motion: Motion) -> Clip:
    orders = tuple(_MEASURED if segment in motion.tracked else _INFERRED for segment in Segment)
    clip = replace(_RIG.to_clip(motion), skeleton=replace(_RIG.skeleton, rotation_orders=orders))
    return scaled(clip, motion.size)


def from_take(clip: Clip) -> Motion:
    orders = dict(zip(Segment, clip.skeleton.rotation_orders, strict=False))
    # Another tool may have saved it again with one order throughout.
    tracked = frozenset(segment for segment in Segment if orders.get(segment) != _INFERRED)
    motion, size = _RIG.to_motion(clip), size_of(clip.skeleton)
    return replace(
        motion, positions=motion.positions / size, tracked=tracked or frozenset(Segment), size=size
    )
