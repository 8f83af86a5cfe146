"""The proportions of a receiver's avatar, from its VRM file."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from kinesuit.errors import KinesuitError
from kinesuit.motion import anatomy, floor, quaternion
from kinesuit.motion.gltf.document import DAMAGE, Gltf
from kinesuit.motion.pose import Pose
from kinesuit.motion.quaternion import Array
from kinesuit.relay import unity


@dataclass(frozen=True, eq=False)
class Avatar:
    """Both arrays are (15, 3): metres east, north and up, in a T-pose that faces north on the floor."""

    joints: Array
    offsets: Array
    """From each bone's own parent, which may be one that no sensor moves, such as a shoulder."""

    def hips(self, pose: Pose) -> Array:
        """Where they must be for it to meet the floor as the wearer does, with strides to suit its legs."""
        scale = self.joints[anatomy.THIGHS, 2].mean() / anatomy.HIP_HEIGHT
        turns = unity.from_t_pose(pose.rotations)[anatomy.PARENT_INDEX]
        heights = quaternion.rotate(turns, self.joints - self.joints[anatomy.PARENT_INDEX])[:, 2]
        for joint, parent in enumerate(anatomy.PARENT_INDEX):
            heights[joint] += heights[parent]
        flesh, ends = floor.CLEARANCE[: len(heights)] * scale, anatomy.ENDS * scale
        flesh[anatomy.FEET] = self.joints[anatomy.FEET, 2]
        ends[anatomy.FEET, 2] = -flesh[anatomy.FEET]
        tips = (heights + quaternion.rotate(pose.rotations, ends)[:, 2])[_OUTERMOST]
        resting = max((flesh - heights).max(), -tips.min())
        airborne = pose.position[2] - floor.standing_height(pose.rotations)
        return np.array([*pose.position[:2] * scale, resting + airborne * scale])


_OUTERMOST = [joint for joint in anatomy.INDEX.values() if joint not in anatomy.PARENT_INDEX]


def read_avatar(path: Path) -> Avatar:
    try:
        avatar = _avatar(Gltf(path))
    except KinesuitError as problem:
        raise KinesuitError(f"Cannot read {path}: {problem}.") from None
    except DAMAGE as problem:
        raise KinesuitError(f"Cannot read {path}: it is not a VRM avatar, or it is damaged.") from problem
    hips, ankles = avatar.joints[anatomy.THIGHS, 2], avatar.joints[anatomy.FEET, 2]
    if not (np.isfinite(avatar.joints).all() and (hips > ankles.clip(0)).all()):
        raise KinesuitError(f"Cannot use {path}: the avatar does not stand upright on the floor.")
    return avatar


def _avatar(file: Gltf) -> Avatar:
    """VRM 1 faces glTF's +z, and VRM 0 its -z."""
    if vrm := file.tree.extensions.VRMC_vrm:
        nodes = {name: bone.node for name, bone in vars(vrm.humanoid.humanBones).items()}
        signs = [-1, 1, 1]
    else:
        nodes = {bone.bone: bone.node for bone in file.tree.extensions.VRM.humanoid.humanBones}
        signs = [1, -1, 1]
    placed = file.placed_nodes()
    places = {node: matrix[[0, 2, 1], 3] * signs for node, (_, matrix) in placed.items()}
    bones = [nodes[name[0].lower() + name[1:]] for name in unity.BONES.values()]
    joints = np.array([places[bone] for bone in bones])
    parents = [np.zeros(3) if (above := placed[bone][0]) is None else places[above] for bone in bones]
    return Avatar(joints, joints - parents)
