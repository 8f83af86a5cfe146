"""The Virtual Motion Capture protocol: Unity's humanoid bones, each relative to its parent and to a T-pose.

Every bone's message must carry a position, which many receivers apply. Only the avatar's own leave its shape.
"""

import numpy as np

from kinesuit.motion import anatomy, quaternion
from kinesuit.motion.anatomy import PARENT_INDEX
from kinesuit.motion.pose import Pose
from kinesuit.motion.quaternion import IDENTITY, Array
from kinesuit.relay import unity
from kinesuit.relay.avatar import Avatar
from kinesuit.relay.osc import OscMessage

# With no avatar, the standard body is sent whole, with the bones that ride rigidly on its trunk.
# An avatar may lack UpperChest, so that one adds nothing.
_CHEST, _NECK, _SHOULDER = np.array([[0, 0, 0.15], [0, 0, 0.27], [0.03, 0, 0.26]])
_LEFT = np.array([-1, 1, 1])
_RIGID_BONES = {
    "Chest": _CHEST,
    "UpperChest": np.zeros(3),
    "Neck": _NECK,
    "LeftShoulder": _SHOULDER * _LEFT,
    "RightShoulder": _SHOULDER,
}
_OFFSETS = unity.T_POSE.joint_positions() - unity.T_POSE.joint_positions()[PARENT_INDEX]
_OFFSETS[[anatomy.HEAD, *anatomy.UPPER_ARMS]] -= _CHEST + np.array([_NECK, _SHOULDER * _LEFT, _SHOULDER])
_OFFSETS[anatomy.PELVIS] = unity.T_POSE.position


class Vmc:
    def __init__(self, avatar: Avatar | None = None) -> None:
        self._avatar = avatar
        self._rotations = Pose().rotations

    def messages(self, pose: Pose) -> list[OscMessage]:
        world = unity.from_t_pose(pose.rotations)
        local = np.vstack([world[:1], quaternion.relative(world[PARENT_INDEX], world)[1:]])
        # Receivers smooth between frames, and some would go the long way round from q to -q.
        self._rotations = quaternion.continuous(np.stack([self._rotations, local]))[1]
        if avatar := self._avatar:
            root, offsets, rigid = np.zeros(3), avatar.offsets.copy(), {}
            offsets[anatomy.PELVIS] += avatar.hips(pose) - avatar.joints[anatomy.PELVIS]
        else:
            # On the root, a crouch or a step also reaches a receiver that ignores bones' positions.
            root, offsets, rigid = pose.position - _OFFSETS[anatomy.PELVIS], _OFFSETS, _RIGID_BONES
        bones = [*zip(unity.BONES.values(), offsets, self._rotations, strict=True)]
        bones += [(name, offset, IDENTITY) for name, offset in rigid.items()]
        return [
            ("/VMC/Ext/OK", [1]),
            ("/VMC/Ext/T", [float(pose.time)]),
            ("/VMC/Ext/Root/Pos", _transform("root", root, IDENTITY)),
            *(("/VMC/Ext/Bone/Pos", _transform(*bone)) for bone in bones),
        ]


def _transform(name: str, position: Array, rotation: Array) -> list[str | float]:
    w, x, y, z = unity.turn(rotation).tolist()
    return [name, *unity.place(position).tolist(), x, y, z, w]
