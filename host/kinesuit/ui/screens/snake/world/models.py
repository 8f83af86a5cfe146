"""The snake's parts and the apple. Each faces along y, and has a radius of about 1."""

from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike

from kinesuit.motion import quaternion
from kinesuit.motion.shape import mesh
from kinesuit.motion.shape.mesh import Mesh

GREEN = (0.42, 0.92, 0.36)
DARK_GREEN = (0.20, 0.72, 0.42)
GOLD = (0.98, 0.86, 0.34)
RED = (1.0, 0.22, 0.2)

_Z_TO_Y = quaternion.to_matrix(quaternion.about(quaternion.X, -np.pi / 2))


def _part(shape: Mesh, place: ArrayLike, size: ArrayLike, colour: ArrayLike) -> Mesh:
    normals = quaternion.normalise(shape.normals / np.asarray(size))
    return Mesh(shape.positions * np.asarray(size) + np.asarray(place), normals, shape.triangles, colour)


def _lengthwise(sections: list[tuple[float, float, float]], sides: int) -> Mesh:
    """A skin over ellipses, each given as how far forward it is, its half width and its half height."""
    upright = mesh.loft([(*section, 0) for section in sections], sides)
    return Mesh(upright.positions @ _Z_TO_Y.T, upright.normals @ _Z_TO_Y.T, upright.triangles)


def _link(rings: list[tuple[float, float]], sides: int) -> Mesh:
    """Darker along the spine, and towards the back."""
    shape = _lengthwise([(forward, radius, radius) for forward, radius in rings], sides)
    _, forward, up = shape.positions.T
    return replace(shape, colours=(1.04 - 0.16 * up.clip(0) ** 4 + 0.08 * forward)[:, None] * np.ones(3))


def _head(eyes: bool) -> Mesh:
    ball = mesh.sphere(12)
    back = [(-1.2, 0, 0), (-1, 0.7, 0.65), (-0.5, 1.15, 0.98), (0.1, 1.28, 1)]
    snout = [(0.8, 1.1, 0.8), (1.4, 0.8, 0.58), (1.75, 0.45, 0.33), (1.85, 0, 0)]
    parts = [_part(_lengthwise([*back, *snout], 16), 0, 1, GREEN)]
    for side in (-1, 1):
        parts.append(_part(ball, (0.28 * side, 1.52, 0.42), 0.09, (0.05, 0.25, 0.12)))
        if eyes:
            parts.append(_part(ball, (0.62 * side, 0.3, 0.88), 0.48, (1.3, 1.3, 1.2)))
            parts.append(_part(ball, (0.68 * side, 0.46, 1.12), (0.24, 0.3, 0.28), (0.03, 0.04, 0.08)))
    return mesh.join(parts)


def _tongue() -> Mesh:
    tips = [_part(CUBE, (x, 1.1, 0), (0.05, 0.2, 0.03), RED) for x in (-0.1, 0.1)]
    return mesh.join([_part(CUBE, (0, 0.5, 0), (0.09, 0.5, 0.03), RED), *tips])


def _apple() -> Mesh:
    angles = np.linspace(0, np.pi, 12)
    radii = (np.sin(angles) * (1 - 0.12 * np.cos(angles))).round(9)
    dimples = 0.32 * np.cos(angles) * np.exp(-6 * radii**2)
    fruit = mesh.loft(np.column_stack([dimples - np.cos(angles), radii, radii, 0 * radii]), 18)
    stalk = _part(CUBE, (0, 0, 0.95), (0.05, 0.05, 0.28), (0.5, 0.32, 0.16))
    leaf = _part(mesh.sphere(8), (0.36, 0, 1.08), (0.36, 0.18, 0.07), GREEN)
    return mesh.join([_part(fruit, 0, 1, (1.35, 0.2, 0.18)), stalk, leaf])


CUBE = mesh.cube()
HEAD, OWN_HEAD = _head(eyes=True), _head(eyes=False)
TONGUE = _tongue()
APPLE = _apple()
HALO = mesh.loft([(0, 1, 1, 0), (0.03, 0.93, 0.93, 0), (0, 0.86, 0.86, 0)], 28)
POINTER = mesh.loft([(0, 0, 0, 0), (1, 0.7, 0.7, 0), (1.3, 0, 0, 0)], 4)
LINKS = (
    _link([(-1.2, 0), (-0.95, 0.6), (-0.5, 0.92), (0, 1), (0.5, 0.92), (0.95, 0.6), (1.2, 0)], 16),
    _link([(-1.25, 0), (-0.6, 0.92), (0.45, 1), (1.25, 0)], 6),
    _link([(-2.1, 0), (0, 1.25), (2.1, 0)], 4),
)
"""From near to far."""
_RIM = np.linspace(0, 2 * np.pi, 10, endpoint=False)
SHADOW = Mesh(
    np.column_stack([-0.95 * np.sin(_RIM), 1.4 * np.cos(_RIM), 0 * _RIM]),
    np.tile(quaternion.Z, (len(_RIM), 1)),
    np.array([(0, corner, corner + 1) for corner in range(1, len(_RIM) - 1)]),
)
