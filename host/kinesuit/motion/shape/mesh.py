"""Triangle meshes, and the few shapes from which everything is built."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray
from PIL.Image import Image

from kinesuit.motion import quaternion
from kinesuit.motion.quaternion import Array


@dataclass(frozen=True, eq=False)
class Mesh:
    """Triangles run anticlockwise from outside. A mesh is uploaded when first drawn, so make it once."""

    positions: Array
    normals: Array
    triangles: NDArray[np.int64]
    colours: ArrayLike = (1.0, 1.0, 1.0)
    """One colour, or one a vertex. It multiplies the colour that the mesh is drawn in."""
    joints: NDArray[np.int64] | None = None
    """(vertices, 4): the joints that move each vertex of a skinned mesh, by `weights`."""
    weights: Array | None = None
    picture: Image | None = None
    uvs: ArrayLike = (0.0, 0.0)
    """(vertices, 2): places in `picture`, from its top left."""


def smooth(positions: Array, triangles: NDArray[np.int64]) -> Mesh:
    """A mesh whose normals are the average of the faces around each vertex."""
    a, b, c = positions[triangles.T]
    normals = np.zeros_like(positions)
    np.add.at(normals, triangles, np.cross(b - a, c - a)[:, None])
    return Mesh(positions, quaternion.normalise(normals), triangles)


def loft(sections: ArrayLike, sides: int = 16, squareness: float = 0.0) -> Mesh:
    """A skin over ellipses, each given as z, x radius, y radius and y centre, from the bottom up.

    A radius of zero closes an end. `squareness`, from 0 to 1, fills the ellipses out towards rectangles.
    """
    z, x_radius, y_radius, y_centre = np.asarray(sections, float).T[..., None]
    angles = np.arange(sides) * 2 * np.pi / sides
    x, y = (np.sign(wave) * np.abs(wave) ** (1 - squareness) for wave in (np.cos(angles), np.sin(angles)))
    rings = np.stack(np.broadcast_arrays(x * x_radius, y * y_radius + y_centre, z), axis=-1)
    index = np.arange(len(z) * sides).reshape(-1, sides)
    closed = x_radius[:, 0] == 0
    index[closed] = index[closed, :1]
    beside = np.roll(index, -1, axis=1)
    corners = [index[:-1], beside[:-1], beside[1:], index[:-1], beside[1:], index[1:]]
    triangles = np.stack(corners, axis=-1).reshape(-1, 3)
    has_area = (triangles != np.roll(triangles, 1, axis=1)).all(axis=1)
    return smooth(rings.reshape(-1, 3), triangles[has_area])


def sphere(sides: int = 16) -> Mesh:
    """Of radius 1."""
    angles = np.linspace(0, np.pi, sides // 2 + 1)
    radii = np.sin(angles).round(9)
    return loft(np.column_stack([-np.cos(angles), radii, radii, 0 * radii]), sides)


def cube() -> Mesh:
    """From -1 to 1 on each axis."""
    face = np.array([[-1.0, -1, 1], [1, -1, 1], [1, 1, 1], [-1, 1, 1]])
    faces = np.array([np.roll(side, shift, 1) for side in (face, -face[::-1]) for shift in range(3)])
    triangles = np.arange(0, 24, 4)[:, None, None] + np.array([[0, 1, 2], [0, 2, 3]])
    return Mesh(faces.reshape(-1, 3), faces.mean(axis=1).repeat(4, axis=0), triangles.reshape(-1, 3))


def join(meshes: Sequence[Mesh]) -> Mesh:
    """One mesh with the shapes and colours of several."""
    starts = np.cumsum([0, *(len(mesh.positions) for mesh in meshes[:-1])])
    return Mesh(
        np.concatenate([mesh.positions for mesh in meshes]),
        np.concatenate([mesh.normals for mesh in meshes]),
        np.concatenate([mesh.triangles + start for mesh, start in zip(meshes, starts, strict=True)]),
        np.concatenate([np.broadcast_to(mesh.colours, mesh.positions.shape) for mesh in meshes]),
    )
