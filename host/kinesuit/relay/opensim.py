"""A motion as the coordinates of OpenSim's Rajagopal model, whose axes are x forward, y up and z right.

Its pelvis, hips, back and shoulders turn about z, then x, then y. On the left, the last two are reversed.
"""

from pathlib import Path

import numpy as np

from kinesuit.formats.files import replacing
from kinesuit.motion import anatomy, quaternion
from kinesuit.motion.angles import joint_angles
from kinesuit.motion.pose import Motion
from kinesuit.motion.quaternion import Array
from kinesuit.motion.skeleton import FRAMES_AT_A_TIME

_PELVIS_ORIGIN = np.array([0, 0.0563, 0.0785])
"""The model's, from the point between its hips, in the standard body's axes."""


def write_mot(path: Path, motion: Motion) -> None:
    pieces = np.array_split(motion.rotations, len(motion) // FRAMES_AT_A_TIME + 1)
    parts = list(map(_radians, pieces))
    degrees = {name: np.degrees(np.concatenate([part[name] for part in parts])) for name in parts[0]}
    degrees["pelvis_rotation"] = np.unwrap(degrees["pelvis_rotation"], period=360)
    origin = motion.positions + quaternion.rotate(motion.rotations[:, anatomy.PELVIS], _PELVIS_ORIGIN)
    right, forward, up = origin.T * motion.size
    columns = {"time": motion.times, "pelvis_tx": forward, "pelvis_ty": up, "pelvis_tz": right, **degrees}
    header = ["Coordinates", "version=1", f"nRows={len(motion)}", f"nColumns={len(columns)}", "inDegrees=yes"]
    with replacing(path) as scratch, scratch.open("w", encoding="utf-8", newline="\n") as file:
        print(*header, "endheader", "\t".join(columns), sep="\n", file=file)
        np.savetxt(file, np.column_stack([*columns.values()]), "%.6f", "\t")


def _radians(rotations: Array) -> dict[str, Array]:
    local = quaternion.relative(rotations[:, anatomy.PARENT_INDEX], rotations)
    local[:, anatomy.PELVIS] = rotations[:, anatomy.PELVIS]
    turns, clinical = _nearest_neutral(local[..., [0, 2, 3, 1]]), joint_angles(rotations)
    found: dict[str, Array] = {}

    def ball(names: str, segment: int, end: str = "", sign: int = 1) -> None:
        for name, values in zip(names.split(), (turns[:, segment] * [1, sign, sign]).T, strict=True):
            found[name + end] = values

    ball("pelvis_tilt pelvis_list pelvis_rotation", anatomy.PELVIS)
    ball("lumbar_extension lumbar_bending lumbar_rotation", anatomy.TRUNK)
    for side, index, end, sign in (("right", 1, "_r", 1), ("left", 0, "_l", -1)):
        ball("hip_flexion hip_adduction hip_rotation", anatomy.THIGHS[index], end, sign)
        found[f"knee_angle{end}"] = clinical[f"{side}_knee_flexion"]
        found[f"ankle_angle{end}"] = clinical[f"{side}_ankle_flexion"]
        ball("arm_flex arm_add arm_rot", anatomy.UPPER_ARMS[index], end, sign)
        found[f"elbow_flex{end}"] = clinical[f"{side}_elbow_flexion"]
        # The model's zero has the palm forward, and the standard body's has it to the thigh.
        found[f"pro_sup{end}"] = np.pi / 2 + sign * turns[:, anatomy.FOREARMS[index], 2]
    return found


def _nearest_neutral(rotations: Array) -> Array:
    """Of a rotation's two sets of angles, the smaller: an arm raised sideways past level stays abducted."""
    angles = quaternion.to_euler(rotations, "ZXY")
    twin = (angles * [1, -1, 1]) % (2 * np.pi) - np.pi
    return np.where(np.abs(twin).sum(-1, keepdims=True) < np.abs(angles).sum(-1, keepdims=True), twin, angles)
