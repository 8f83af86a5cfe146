"""A motion as binary glTF: the built-in figure, skinned to a take's skeleton, with one animation."""

import json
import struct
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from kinesuit.motion import quaternion
from kinesuit.motion.body.calibration import still_pose
from kinesuit.motion.humanoid import clip_from_motion
from kinesuit.motion.pose import Motion
from kinesuit.motion.quaternion import Array
from kinesuit.motion.shape.standard import REST, body_mesh
from kinesuit.motion.skeleton import Clip

Json = dict[str, Any]

_CENTIMETRE = 0.01
_COMPONENTS = {"<u2": 5123, "<u4": 5125, "<f4": 5126}
_TYPES = {1: "SCALAR", 3: "VEC3", 4: "VEC4", 16: "MAT4"}
_VERTICES, _INDICES = 34962, 34963
_GAMMA = 2.2
_TO_GLTF = np.array([[-1.0, 0, 0], [0, 0, 1], [0, 1, 0]])
"""glTF has y up, and a figure faces +z, as in a take."""
_T_POSE = still_pose("t-pose")


class _Arrays:
    def __init__(self) -> None:
        self.binary = bytearray()
        self.views: list[Json] = []
        self.accessors: list[Json] = []

    def add(self, values: ArrayLike, kind: str = "<f4", target: int | None = None) -> int:
        """Returns its accessor's index."""
        rows = np.asarray(values, kind)
        rows = rows.reshape(len(rows), -1)
        view = {"buffer": 0, "byteOffset": len(self.binary), "byteLength": rows.nbytes}
        self.views.append(view | ({"target": target} if target else {}))
        self.binary += rows.tobytes()
        self.accessors.append(
            {
                "bufferView": len(self.views) - 1,
                "componentType": _COMPONENTS[kind],
                "type": _TYPES[rows.shape[1]],
                "count": len(rows),
                "min": rows.min(0).tolist(),
                "max": rows.max(0).tolist(),
            }
        )
        return len(self.accessors) - 1


def to_glb(motion: Motion, name: str) -> bytes:
    """The figure is bound in a T-pose, as retargeting tools expect."""
    clip, arrays = clip_from_motion(motion), _Arrays()
    skeleton, joints = clip.skeleton, _T_POSE.joint_positions() @ _TO_GLTF.T * motion.size
    offsets = np.vstack([joints[:1], skeleton.offsets[1:] * _CENTIMETRE])
    nodes: list[Json] = [
        {"name": bone, "translation": offset} | ({"children": children} if children else {})
        for bone, offset, children in zip(skeleton.names, offsets.tolist(), skeleton.children, strict=True)
    ]
    unbind = np.tile(np.eye(4), (len(joints), 1, 1))
    unbind[:, 3, :3] = -joints  # by columns
    tree = {
        "asset": {"version": "2.0", "generator": "Kinesuit"},
        "scene": 0,
        "scenes": [{"nodes": [0, len(nodes)]}],
        "nodes": [*nodes, {"name": "Figure", "mesh": 0, "skin": 0}],
        "skins": [{"joints": [*range(len(nodes))], "skeleton": 0, "inverseBindMatrices": arrays.add(unbind)}],
        "meshes": [{"name": "Figure", "primitives": [_figure(arrays, motion.size)]}],
        "materials": [{"name": "Figure", "pbrMetallicRoughness": {"metallicFactor": 0}}],
        "animations": [{"name": name, **_animation(arrays, clip)}],
        "accessors": arrays.accessors,
        "bufferViews": arrays.views,
        "buffers": [{"byteLength": len(arrays.binary)}],
    }
    text = json.dumps(tree, separators=(",", ":")).encode()
    text += b" " * (-len(text) % 4)
    chunks = [struct.pack("<I4s", len(text), b"JSON"), text]
    chunks += [struct.pack("<I4s", len(arrays.binary), b"BIN"), bytes(arrays.binary)]
    return b"".join([struct.pack("<4sII", b"glTF", 2, 12 + sum(map(len, chunks))), *chunks])


def _figure(arrays: _Arrays, size: float) -> Json:
    mesh = body_mesh()
    assert mesh.joints is not None and mesh.weights is not None
    # A closed end leaves vertices that no triangle uses, and so with no normal.
    used, corners = np.unique(mesh.triangles.ravel(), return_inverse=True)
    joints, weights = mesh.joints[used], mesh.weights[used]

    def blended(values: Array) -> Array:
        return np.asarray((values * weights[..., None]).sum(1) @ _TO_GLTF.T)

    turns, places = _T_POSE.rotations[joints], _T_POSE.joint_positions()[joints]
    positions = blended(quaternion.rotate(turns, mesh.positions[used, None] - REST[joints]) + places)
    normals = quaternion.normalise(blended(quaternion.rotate(turns, mesh.normals[used, None])))
    attributes = {
        "POSITION": arrays.add(positions * size, target=_VERTICES),
        "NORMAL": arrays.add(normals, target=_VERTICES),
        "COLOR_0": arrays.add(np.asarray(mesh.colours)[used] ** _GAMMA, target=_VERTICES),
        "JOINTS_0": arrays.add(joints * (weights > 0), "<u2", _VERTICES),
        "WEIGHTS_0": arrays.add(weights, target=_VERTICES),
    }
    return {"attributes": attributes, "indices": arrays.add(corners, "<u4", _INDICES), "material": 0}


def _animation(arrays: _Arrays, clip: Clip) -> Json:
    times, turns = arrays.add(clip.times), quaternion.continuous(quaternion.normalise(clip.rotations))
    tracks = [(0, "translation", clip.translations[:, 0] * _CENTIMETRE)]
    tracks += [(joint, "rotation", np.roll(turns[:, joint], -1, -1)) for joint in range(len(clip.skeleton))]
    return {
        "samplers": [{"input": times, "output": arrays.add(values)} for *_, values in tracks],
        "channels": [
            {"sampler": number, "target": {"node": joint, "path": path}}
            for number, (joint, path, _) in enumerate(tracks)
        ],
    }
