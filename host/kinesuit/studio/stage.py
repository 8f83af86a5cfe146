"""Any skeleton, stood upright on the floor at about a person's size."""

import math
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from kinesuit.link.segments import Segment
from kinesuit.motion import anatomy, quaternion
from kinesuit.motion.floor import standing_height
from kinesuit.motion.humanoid import HumanoidRig, NotHumanoidError
from kinesuit.motion.humanoid.axes import world_axes
from kinesuit.motion.humanoid.handedness import REFLECTED_PLACE
from kinesuit.motion.humanoid.take import from_take, is_take
from kinesuit.motion.pose import Motion
from kinesuit.motion.quaternion import Array
from kinesuit.motion.skeleton import Clip, Skeleton
from kinesuit.studio.upright import UP_AXES, find_up

_SIZE = 1.8
"""Metres along the longest side of anything that is not a person."""


class Extent(NamedTuple):
    """The room that the body needs, in metres."""

    radius: float
    low: float
    high: float
    climbs: bool
    """It rises or falls too far for one view, so `low` and `high` are measured from its centre."""


@dataclass(frozen=True, eq=False)
class Staging:
    """It is fitted to a few hundred frames and applied to one at a time, so a clip's length costs nothing."""

    skeleton: Skeleton
    rig: HumanoidRig | None
    """None unless it is a humanoid."""
    body: list[int]
    """The joints that are drawn: not a root that stays behind while the body walks away."""
    up: str
    """A key of `UP_AXES`."""
    scale: float
    shift: Array
    usual: Array
    """(joints, 4): each joint's average rotation, the short way round."""

    @classmethod
    def fit(cls, clip: Clip, up: str | None = None) -> Self:
        """`up` overrules the guess for a skeleton that is not a humanoid."""
        clip, skeleton = clip.thinned(), clip.skeleton
        usual = quaternion.mean(clip.rotations)
        usual *= np.copysign(1, usual[:, :1])
        try:
            rig = HumanoidRig.fit(skeleton if is_take(skeleton) else clip)
        except NotHumanoidError:
            body = _body(clip)
            raw = cls(skeleton, None, body, "+Y", 1.0, np.zeros(3), usual)
            points = raw._unstaged(clip)[:, raw.shown]
            scale = _SIZE / (float(np.median(np.ptp(points, axis=1).max(-1))) or _SIZE)
            stage = replace(raw, up=up or find_up(points, [skeleton.names[j] for j in body]), scale=scale)
            points = stage.points(clip)[:, stage.shown]
            floor = np.percentile(points[..., 2].min(1), 10)
            return replace(stage, shift=-np.array([*points[0, :, :2].mean(0), floor]))

        lineages = [skeleton.lineage(joint) for joint in rig.joints.values()]
        top = max(set(lineages[0]).intersection(*lineages), default=0)
        others = [joint for joint in range(len(skeleton)) if skeleton.lineage(joint)[-1] != lineages[0][-1]]
        up = max(UP_AXES, key=lambda name: quaternion.rotate(rig.axes, UP_AXES[name])[2])
        stage = cls(skeleton, rig, skeleton.subtree(top) + others, up, rig.scale, np.zeros(3), usual)
        if is_take(skeleton):
            return stage
        motion = rig.to_motion(clip)
        floor = np.percentile(motion.positions[:, 2] - standing_height(motion.rotations), 20)
        return replace(stage, shift=-np.array([*motion.positions[0, :2], floor]))

    @property
    def left_handed(self) -> bool:
        return bool(self.rig and self.rig.left_handed)

    @cached_property
    def axes(self) -> Array:
        """From the file's world to east-north-up."""
        return world_axes(np.array(UP_AXES[self.up]))

    @cached_property
    def bones(self) -> NDArray[np.int64]:
        """(bones, 2): the joint that turns each, and the point at its far end."""
        body = set(self.body)
        starts = (*self.skeleton.parents, *self.skeleton.end_parents)
        return np.array([(a, b) for b, a in enumerate(starts) if a in body], np.int64).reshape(-1, 2)

    @cached_property
    def shown(self) -> list[int]:
        """The points of the body: its joints, then its end sites."""
        return self.body + [point for point in self.bones[:, 1].tolist() if point >= len(self.skeleton)]

    def points(self, clip: Clip) -> Array:
        """(frames, joints and then end sites, 3), in metres."""
        return self._unstaged(clip) @ quaternion.to_matrix(self.axes).T * self.scale + self.shift

    def motion(self, clip: Clip) -> Motion | None:
        if self.rig is None:
            return None
        motion = from_take(clip) if is_take(clip.skeleton) else self.rig.to_motion(clip)
        return replace(motion, positions=motion.positions + self.shift)

    def framing(self, clip: Clip) -> Extent:
        clip = clip.thinned()
        points = self.points(clip)[:, self.shown]
        if motion := self.motion(clip):  # The figure's head and hands can reach past the file's last joints.
            joints = anatomy.joint_positions(motion.rotations, motion.positions)
            points = np.hstack([points, joints + quaternion.rotate(motion.rotations, anatomy.ENDS)])
        around = points - points[:, : len(self.shown)].mean(1, keepdims=True)
        radius = float(np.linalg.norm(around[..., :2], axis=-1).max())
        low, high = min(points[..., 2].min(), 0), points[..., 2].max()
        if high - low > 1.7 * _SIZE:
            return Extent(radius, around[..., 2].min(), around[..., 2].max(), True)
        return Extent(radius, low, high, False)

    def facing(self, clip: Clip) -> float:
        """Radians anticlockwise from north: the way that the hips mostly face, or an animal's head lies."""
        clip = clip.thinned()
        if motion := self.motion(clip):
            x, y, _ = quaternion.rotate(motion.rotations[:, anatomy.INDEX[Segment.PELVIS]], quaternion.X).T
            return math.atan2(y.mean(), x.mean())
        points = self.points(clip)
        heads = [joint for joint in self.body if "head" in self.skeleton.names[joint].lower()]
        ahead = (points[:, heads or self.body].mean(1) - points[:, self.body[0]]).mean(0)
        return math.atan2(-ahead[0], ahead[1]) if math.hypot(*ahead[:2]) > 0.1 * _SIZE else 0.0

    def _unstaged(self, clip: Clip) -> Array:
        world, positions = clip.to_world()
        points = np.hstack([positions, self.skeleton.end_positions(world, positions)])
        return points * REFLECTED_PLACE if self.left_handed else points


def _body(clip: Clip) -> list[int]:
    skeleton, top = clip.skeleton, 0
    travel = np.ptp(clip.translations, axis=0).max(-1)
    if len(skeleton.children[0]) == 1 and not travel[0] and travel[1] > 0.1 * np.abs(skeleton.offsets).max():
        top = 1
    return list(range(top, len(skeleton)))
