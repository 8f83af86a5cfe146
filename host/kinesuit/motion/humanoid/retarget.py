"""Carrying movement between any humanoid skeleton and the standard body."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from kinesuit.link.segments import Segment, both
from kinesuit.motion import anatomy, quaternion
from kinesuit.motion.humanoid.axes import Figure, align, find_up, reference_pose, world_axes
from kinesuit.motion.humanoid.handedness import (
    REFLECTED_PLACE,
    REFLECTED_TURN,
    is_left_handed,
    reflected,
    reflected_skeleton,
)
from kinesuit.motion.humanoid.joints import NotHumanoidError, find_joints, has_forelegs
from kinesuit.motion.pose import Motion, Pose
from kinesuit.motion.quaternion import Array
from kinesuit.motion.skeleton import NO_PARENT, Clip, Skeleton


@dataclass(frozen=True, eq=False)
class HumanoidRig:
    """How a skeleton corresponds to the standard body."""

    skeleton: Skeleton
    joints: dict[Segment, int]
    """The joint that turns each segment that the skeleton has."""
    alignments: dict[Segment, Array]
    """From each of those segments' axes to its joint's."""
    axes: Array
    """From the skeleton's world to east-north-up."""
    scale: float
    """Metres to the unit, such that its legs are as long as the standard body's."""
    relaxed: Array
    """(joints, 4): the local rotations of the joints that no segment turns."""
    left_handed: bool = False
    """The file's axes are. Then all of the above describe it with its x axis reversed."""

    @classmethod
    def fit(
        cls, source: Skeleton | Clip, bone_map: Mapping[str, str] | None = None, either_hand: bool = True
    ) -> Self:
        """Raises NotHumanoidError. `bone_map` gives the names of unusual joints, by segment.

        A skeleton is enough if it rests in a posture, such as a T or an A. A clip also shows how the hinges
        bend and which way is up, and so serves for skeletons whose bones all lie along one axis.
        """
        clip = source.thinned() if isinstance(source, Clip) else Clip.at_rest(source)
        skeleton = replace(clip.skeleton, offsets=np.median(clip.translations, axis=0))
        clip = replace(clip, skeleton=skeleton)
        joints = find_joints(skeleton, bone_map)
        if left_handed := either_hand and is_left_handed(clip, joints):
            clip = reflected(clip)
        reference, rest_stands = reference_pose(clip, joints)
        moving = Figure(clip, joints)
        if not bone_map and has_forelegs(skeleton, joints) and not moving.is_upright():
            raise NotHumanoidError("it has the proportions and the stance of a four-legged animal")
        alignments = align(moving, Figure(reference, joints), rest_stands)
        rest_up = quaternion.rotate(alignments[Segment.PELVIS], quaternion.Z) if rest_stands else None
        axes = world_axes(find_up(moving, rest_up))
        scale = (anatomy.THIGH_LENGTH + anatomy.SHANK_LENGTH) / moving.leg_length
        return cls(clip.skeleton, joints, alignments, axes, scale, reference.rotations[0], left_handed)

    def to_motion(self, clip: Clip) -> Motion:
        """The clip on the standard body, with the file's own origin. A missing segment follows its parent."""
        rotations, positions = map(np.concatenate, zip(*map(self._retarget, clip.in_parts()), strict=True))
        return Motion(clip.frame_time, rotations, positions, frozenset(self.joints))

    def _retarget(self, clip: Clip) -> tuple[Array, Array]:
        figure = Figure(reflected(clip) if self.left_handed else clip, self.joints)
        rotations: dict[Segment, Array] = {}
        for segment in Segment:
            rotations[segment] = (
                quaternion.multiply(self.axes, figure.rotation(segment), self.alignments[segment])
                if segment in self.joints
                else rotations[anatomy.PARENT[segment]]
            )
        positions = quaternion.rotate(self.axes, figure.hips) * self.scale
        return np.stack([*rotations.values()], 1), positions

    def to_clip(self, motion: Motion) -> Clip:
        skeleton = reflected_skeleton(self.skeleton) if self.left_handed else self.skeleton
        return Clip(skeleton, motion.frame_time, *self._follow(motion.rotations, motion.positions))

    def pose(self, pose: Pose) -> tuple[Array, Array]:
        """The local rotations and translations that put the skeleton in a pose, as `to_world` takes them."""
        return self._follow(pose.rotations, pose.position)

    def _follow(self, rotations: Array, pelvis: Array) -> tuple[Array, Array]:
        below, above, share = self._drivers
        turns = quaternion.slerp(rotations[..., below, :], rotations[..., above, :], share)
        to_file = quaternion.inverse(self.axes)
        local = self.skeleton.to_local(quaternion.multiply(to_file, turns, self._neutral))
        translations = np.tile(self.skeleton.offsets, (*local.shape[:-2], 1, 1))
        _, positions = self.skeleton.to_world(local, translations)
        hips = positions[..., [self.joints[thigh] for thigh in both("thigh")], :].mean(-2)
        root = self.skeleton.lineage(self.joints[Segment.PELVIS])[-1]
        translations[..., root, :] += quaternion.rotate(to_file, pelvis) / self.scale - hips
        if self.left_handed:
            return local * REFLECTED_TURN, translations * REFLECTED_PLACE
        return local, translations

    @cached_property
    def _neutral(self) -> Array:
        """(joints, 4): from each joint's axes to east-north-up, in the neutral pose."""
        relaxed, _ = self.skeleton.to_world(self.relaxed, self.skeleton.offsets)
        corrections = {
            segment: quaternion.inverse(quaternion.multiply(relaxed[joint], self.alignments[segment]))
            for segment, joint in self.joints.items()
        }
        return quaternion.multiply([corrections[segment] for segment in self.owners], relaxed)

    @cached_property
    def owners(self) -> list[Segment]:
        """The segment that each joint is part of."""
        segments = {joint: segment for segment, joint in self.joints.items()}
        owners: list[Segment] = []
        for joint, parent in enumerate(self.skeleton.parents):
            owners.append(segments.get(joint, Segment.PELVIS if parent == NO_PARENT else owners[parent]))
        return owners

    @cached_property
    def _drivers(self) -> tuple[list[int], list[int], Array]:
        """Each joint turns a share of the way from one segment to another, so that spine and neck curve."""
        below = [anatomy.INDEX[segment] for segment in self.owners]
        above, share = below.copy(), np.zeros(len(below))
        for segment in {Segment.TRUNK, Segment.HEAD} & self.joints.keys():
            base = self.joints.get(anatomy.PARENT[segment], self.joints[Segment.PELVIS])
            fixed = self.skeleton.lineage(base) + self.skeleton.lineage(self.joints[Segment.LEFT_THIGH])
            column = [joint for joint in self.skeleton.lineage(self.joints[segment]) if joint not in fixed]
            for step, joint in enumerate(reversed(column), 1):
                above[joint], share[joint] = anatomy.INDEX[segment], step / len(column)
        return below, above, share
