"""The Virtual Motion Capture protocol: Unity's humanoid bones, each relative to its parent and to a T-pose.

Unity's axes are left-handed: x right, y up, z forward.
"""

import numpy as np

from kinesuit.link.segments import Segment
from kinesuit.motion import anatomy, quaternion
from kinesuit.motion.anatomy import PARENT_INDEX
from kinesuit.motion.body.calibration import still_pose
from kinesuit.motion.pose import Pose
from kinesuit.motion.quaternion import Array
from kinesuit.relay.osc import OscMessage

_BONE_NAMES = {"pelvis": "Hips", "trunk": "Spine", "head": "Head"} | {
    f"{side.lower()}_{part}": side + bone
    for side in ("Left", "Right")
    for part, bone in (
        ("upper_arm", "UpperArm"),
        ("forearm", "LowerArm"),
        ("hand", "Hand"),
        ("thigh", "UpperLeg"),
        ("shank", "LowerLeg"),
        ("foot", "Foot"),
    )
}
_T_POSE = still_pose("t-pose")

# Some receivers take each bone's position too, so the bones that ride rigidly on the trunk must be placed.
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
_OFFSETS = _T_POSE.joint_positions() - _T_POSE.joint_positions()[PARENT_INDEX]
_OFFSETS[[anatomy.HEAD, *anatomy.UPPER_ARMS]] -= _CHEST + np.array([_NECK, _SHOULDER * _LEFT, _SHOULDER])


def vmc_messages(pose: Pose) -> list[OscMessage]:
    from_t_pose = quaternion.multiply(pose.rotations, quaternion.inverse(_T_POSE.rotations))
    rotations = np.vstack([from_t_pose[:1], quaternion.relative(from_t_pose[PARENT_INDEX], from_t_pose)[1:]])
    positions = np.vstack([pose.position, _OFFSETS[1:]])
    bones = [
        _transform(_BONE_NAMES[s], *parts) for s, *parts in zip(Segment, positions, rotations, strict=True)
    ]
    bones += [_transform(name, offset, quaternion.IDENTITY) for name, offset in _RIGID_BONES.items()]
    return [
        ("/VMC/Ext/OK", [1]),
        ("/VMC/Ext/T", [float(pose.time)]),
        ("/VMC/Ext/Root/Pos", _transform("root", np.zeros(3), quaternion.IDENTITY)),
        *(("/VMC/Ext/Bone/Pos", bone) for bone in bones),
    ]


def _transform(name: str, position: Array, rotation: Array) -> list[str | float]:
    """Swapping two axes is a reflection, which also reverses the sense of every turn."""
    (east, north, up), (w, x, y, z) = position.tolist(), rotation.tolist()
    return [name, east, up, north, -x, -z, -y, w]
