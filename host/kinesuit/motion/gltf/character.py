"""A skinned glTF character that takes the standard body's poses."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

import numpy as np
from PIL.Image import DecompressionBombError

from kinesuit.errors import KinesuitError
from kinesuit.link.segments import LIMBS, Segment, Side
from kinesuit.motion import anatomy, quaternion
from kinesuit.motion.gltf.character_file import Part, read_parts
from kinesuit.motion.gltf.document import DAMAGE, Gltf
from kinesuit.motion.humanoid import HumanoidRig, NotHumanoidError
from kinesuit.motion.pose import Pose
from kinesuit.motion.quaternion import Array
from kinesuit.motion.skeleton import Skeleton

HEIGHT = 1.75

_ELBOW_SPREAD, _WRIST_SPREAD = np.radians([12, 35])
_ARMS = {1: LIMBS[Side.LEFT, "arm"], -1: LIMBS[Side.RIGHT, "arm"]}


class Character:
    """It keeps its own proportions, at the standard body's height and with its soles on the floor."""

    def __init__(
        self, skeleton: Skeleton, parts: list[Part], bone_map: Mapping[str, str] | None = None
    ) -> None:
        self.rig = rig = HumanoidRig.fit(skeleton, bone_map, either_hand=False)  # glTF is right-handed
        self._turn = quaternion.to_matrix(rig.axes)
        self.parts = [
            replace(
                part, positions=part.positions @ self._turn.T * rig.scale, normals=part.normals @ self._turn.T
            )
            for part in parts
        ]
        """In metres, east-north-up, as the file posed them."""
        self._rest = _places(rig.skeleton) @ self._turn.T * rig.scale
        self._size, self._sole, self._spread = 1.0, 0.0, 0.0
        standing = self.vertices(Pose())
        owners = np.array(rig.owners)[np.concatenate([part.joints[:, 0] for part in parts])]
        # Long arms, or what they hold, may reach below the soles or above the head.
        heights = standing[~np.isin(owners, _ARMS[1] + _ARMS[-1]), 2]
        if not len(heights) or not np.ptp(heights):
            raise NotHumanoidError("it has no skin but on its arms")
        self._size, self._sole = HEIGHT / np.ptp(heights), heights.min()
        self._spread = self._clearance(standing[np.isin(owners, [Segment.PELVIS, Segment.TRUNK])])

    def matrices(self, pose: Pose) -> Array:
        """(joints, 4, 4): what each joint does to the vertices of `parts`."""
        world, positions = self.rig.skeleton.to_world(*self.rig.pose(self._arms_clear(pose)))
        turns = self._turn @ quaternion.to_matrix(world) @ self._turn.T
        moves = positions @ self._turn.T * self.rig.scale - (turns @ self._rest[..., None])[..., 0]
        # Resizing about the floor between the feet keeps planted feet still.
        anchor = np.array([*pose.joint_positions()[anatomy.FEET, :2].mean(0), 0])
        matrices = np.tile(np.eye(4), (len(turns), 1, 1))
        matrices[:, :3, :3] = turns * self._size
        matrices[:, :3, 3] = anchor + (moves - anchor - quaternion.Z * self._sole) * self._size
        return matrices

    def vertices(self, pose: Pose) -> Array:
        """Those of every part, skinned as the graphics card skins them."""
        matrices, posed = self.matrices(pose)[:, :3], []
        for part in self.parts:
            blended = np.einsum("vj,vjab->vab", part.weights, matrices[part.joints])
            posed.append(np.einsum("vab,vb->va", blended[..., :3], part.positions) + blended[..., 3])
        return np.concatenate(posed)

    def _clearance(self, body: Array) -> float:
        """Radians by which hanging arms must stand out, where the shoulders are narrower than the body."""
        if Segment.LEFT_FOREARM not in self.rig.joints:
            return 0.0
        positions = self.rig.skeleton.to_world(*self.rig.pose(Pose()))[1] @ self._turn.T * self.rig.scale
        shoulder, elbow = (positions[self.rig.joints[segment]] for segment in _ARMS[1][:2])
        overlap = np.abs(body[:, 0]).max(initial=0) - abs(shoulder[0])
        clear = overlap / np.linalg.norm(elbow - shoulder)
        # A little clears the elbows. More is only for a stout figure, whose hands would be hidden too.
        return float(max(np.clip(clear, 0, _ELBOW_SPREAD), min(clear / 2, _WRIST_SPREAD)))

    def _arms_clear(self, pose: Pose) -> Pose:
        """The spread fades as an arm lifts, so that raised arms are where the wearer's are."""
        rotations = pose.rotations.copy()
        _, forward, up = quaternion.to_matrix(pose.rotation(Segment.TRUNK)).T
        for side, segments in _ARMS.items():
            arm = [anatomy.INDEX[segment] for segment in segments]
            hanging = max(quaternion.rotate(rotations[arm[0]], quaternion.Z) @ up, 0) ** 4
            rotations[arm] = quaternion.multiply(
                quaternion.about(forward, side * hanging * self._spread), rotations[arm]
            )
        return replace(pose, rotations=rotations)


def read(path: Path, bone_map: Mapping[str, str] | None = None) -> Character:
    try:
        skeleton, parts = read_parts(Gltf(path))
    except KinesuitError as problem:
        raise KinesuitError(f"Cannot read {path}: {problem}.") from None
    except (OSError, DecompressionBombError) as problem:
        reason = getattr(problem, "strerror", None) or "one of its pictures is damaged or too large"
        raise KinesuitError(f"Cannot read {path}: {reason}.") from None
    except DAMAGE as problem:
        raise KinesuitError(f"Cannot read {path}: it is not glTF 2, or it is damaged.") from problem
    try:
        return Character(skeleton, parts, bone_map)
    except NotHumanoidError as reason:
        raise NotHumanoidError(
            f"{path} cannot take a person's poses: {reason}. --bone-map can name its joints, which are: "
            f"{', '.join(skeleton.names[1:80])}"
        ) from None


def _places(skeleton: Skeleton) -> Array:
    return skeleton.to_world(np.tile(quaternion.IDENTITY, (len(skeleton), 1)), skeleton.offsets)[1]
