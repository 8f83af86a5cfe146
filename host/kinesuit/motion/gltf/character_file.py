"""A glTF file's skinned meshes and their skeleton, as they stand in its own default pose."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL.Image import Image

from kinesuit.errors import KinesuitError
from kinesuit.motion.gltf.document import Gltf
from kinesuit.motion.quaternion import Array, normalise
from kinesuit.motion.skeleton import NO_PARENT, Skeleton, unique_names

MAX_VERTICES = 1_000_000

_TRIANGLES, _STRIP, _FAN = 4, 5, 6
_GAMMA = 2.2
"""glTF's colours are linear, and the renderer's are as displayed."""
_SLOT = re.compile("slot|socket|weapon", re.IGNORECASE)
"""A joint for things that are held. Packs put every sword and shield there, for a game to choose among."""


@dataclass(frozen=True, eq=False)
class Part:
    """The triangles of one material."""

    positions: Array
    normals: Array
    triangles: NDArray[np.int64]
    joints: NDArray[np.int64]
    """(vertices, 4): the skeleton's joints that move each vertex, by `weights`."""
    weights: Array
    colours: Array
    uvs: Array
    picture: Image | None


def read_parts(file: Gltf) -> tuple[Skeleton, list[Part]]:
    """A mesh that only hangs from a joint, such as a hat, is skinned to that joint."""
    tree, placed = file.tree, file.placed_nodes()
    skinned = {node for skin in tree.skins for node in skin.joints}
    if not skinned:
        raise KinesuitError("it has no skin; export it with its armature")
    # Joint 0 is a root of our own, since a file's joints need not share one.
    names, parents, places = ["Character"], [NO_PARENT], [np.zeros(3)]
    carrier: dict[int | None, int] = {None: 0}
    for node, (parent, matrix) in placed.items():
        carrier[node] = len(names) if node in skinned else carrier[parent]
        if node in skinned:
            names.append(tree.nodes[node].name or f"node {node}")
            parents.append(carrier[parent])
            places.append(matrix[:3, 3])

    parts: list[Part] = []
    for node, (_, matrix) in placed.items():
        mesh, skin = tree.nodes[node].mesh, tree.nodes[node].skin
        if mesh is None or (skin is None and (not carrier[node] or _SLOT.search(names[carrier[node]]))):
            continue
        joints, matrices = [node], matrix[None]
        if skin is not None:
            joints, inverses = tree.skins[skin].joints, tree.skins[skin].inverseBindMatrices
            matrices = np.array([placed[joint][1] for joint in joints])
            if inverses is not None:
                matrices = matrices @ file.array(inverses).reshape(-1, 4, 4).swapaxes(1, 2)[: len(joints)]
        for primitive in tree.meshes[mesh].primitives:
            parts += _part(
                file, primitive, skin is not None, np.array([carrier[j] for j in joints]), matrices
            )
            if sum(len(part.positions) for part in parts) > MAX_VERTICES:
                raise KinesuitError(f"it has more than {MAX_VERTICES:,} vertices")
    if not parts:
        raise KinesuitError("it has no skinned triangles")
    return _skeleton(names, parents, np.array(places), parts), parts


def _skeleton(names: list[str], parents: list[int], places: Array, parts: list[Part]) -> Skeleton:
    """glTF has no end sites, so a last joint reaches to twice the centre of the skin that it moves."""
    moments = np.zeros((len(names), 4))
    for part in parts:
        points = np.column_stack([part.positions, np.ones(len(part.positions))])
        np.add.at(moments, part.joints, part.weights[..., None] * points[:, None])
    leaves = [joint for joint in range(len(names)) if joint not in parents and moments[joint, 3] > 0]
    ends = 2 * (moments[leaves, :3] / moments[leaves, 3:] - places[leaves])
    offsets = places - places[np.maximum(parents, 0)]
    return Skeleton(unique_names(names), tuple(parents), offsets, tuple(leaves), ends)


def _part(
    file: Gltf, primitive: Any, skinned: bool, own: NDArray[np.int64], matrices: Array
) -> Iterator[Part]:
    attributes = vars(primitive.attributes)
    if primitive.mode not in (None, _TRIANGLES, _STRIP, _FAN) or "POSITION" not in attributes:
        return
    positions = file.array(attributes["POSITION"])
    count = len(positions)
    joints, weights = _influences(file, attributes if skinned else {}, count)
    blended = np.einsum("vj,vjab->vab", weights, matrices[joints, :3])
    positions = np.einsum("vab,vb->va", blended[..., :3], positions) + blended[..., 3]

    order = np.arange(count) if primitive.indices is None else file.array(primitive.indices).ravel()
    triangles = _triangles(order.astype(np.int64), primitive.mode)
    if np.linalg.det(blended[0, :, :3]) < 0:
        triangles = triangles[:, ::-1]
    a, b, c = positions[triangles.T]
    normals = np.zeros_like(positions)
    if "NORMAL" in attributes:
        normals[:] = np.einsum("vab,vb->va", blended[..., :3], file.array(attributes["NORMAL"]))
    else:
        np.add.at(normals, triangles, np.cross(b - a, c - a)[:, None])

    material = None if primitive.material is None else file.tree.materials[primitive.material]
    colours, uvs, picture = _surface(file, material, attributes, count)
    if len(triangles):
        yield Part(positions, normalise(normals), triangles, own[joints], weights, colours, uvs, picture)
        if material and material.doubleSided:
            back = -normalise(normals), triangles[:, ::-1]
            yield Part(positions, *back, own[joints], weights, colours, uvs, picture)


def _influences(file: Gltf, attributes: dict[str, int], count: int) -> tuple[NDArray[np.int64], Array]:
    """The four strongest on each vertex."""
    sets = [name.removeprefix("JOINTS") for name in attributes if name.startswith("JOINTS_")]
    if not sets:
        return np.zeros((count, 4), np.int64), np.tile([1.0, 0, 0, 0], (count, 1))
    joints, weights = (
        np.hstack([file.array(attributes[k + s]) for s in sets]) for k in ("JOINTS", "WEIGHTS")
    )
    strongest = np.argsort(-weights, axis=1)[:, :4]
    joints, weights = np.take_along_axis(joints, strongest, 1), np.take_along_axis(weights, strongest, 1)
    weights[weights.sum(1) <= 0] = 1, 0, 0, 0
    return np.where(weights > 0, joints, joints[:, :1]).astype(np.int64), weights / weights.sum(
        1, keepdims=True
    )


def _triangles(order: NDArray[np.int64], mode: int | None) -> NDArray[np.int64]:
    n = np.arange(len(order) - 2)
    if mode == _STRIP:
        return order[np.column_stack([n, n + 1 + n % 2, n + 2 - n % 2])]
    return order[np.column_stack([n + 1, n + 2, 0 * n])] if mode == _FAN else order.reshape(-1, 3)


def _surface(
    file: Gltf, material: Any, attributes: dict[str, int], count: int
) -> tuple[Array, Array, Image | None]:
    colours, uvs, picture = np.ones((count, 3)), np.zeros((count, 2)), None
    if "COLOR_0" in attributes:
        colours *= file.array(attributes["COLOR_0"])[:, :3]
    if base := material and material.pbrMetallicRoughness:
        colours *= (base.baseColorFactor or (1, 1, 1))[:3]
        texture = base.baseColorTexture
        source = texture and file.tree.textures[texture.index].source
        if source is not None and (name := f"TEXCOORD_{texture.texCoord or 0}") in attributes:
            uvs[:], picture = file.array(attributes[name]), file.picture(source)
            if material.alphaMode in (None, "OPAQUE"):
                picture = picture.convert("RGB")
    return colours.clip(0, 1) ** (1 / _GAMMA), uvs, picture
