"""The built-in figure: the standard body, sculpted from cross-sections into one skinned mesh."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cache

import numpy as np
from numpy.typing import ArrayLike, NDArray

from kinesuit.link.segments import Segment
from kinesuit.motion import anatomy, quaternion
from kinesuit.motion.pose import Pose
from kinesuit.motion.quaternion import Array
from kinesuit.motion.shape.mesh import Mesh, join, loft, smooth, sphere

# Sections are z, x radius, y radius and y centre, in millimetres from the segment's origin.
# fmt: off
_TORSO = [
    (-95, 0, 0, 0), (-92, 50, 60, -8), (-40, 132, 100, -16), (30, 172, 116, -14), (100, 146, 98, -2),
    (180, 130, 90, 4), (300, 152, 110, 8), (410, 176, 124, 12), (490, 200, 92, 0), (545, 190, 66, -8),
    (572, 72, 54, -12), (600, 48, 48, -6), (690, 46, 48, 4), (692, 0, 0, 4),
]
_HEAD = [
    (36, 0, 0, 58), (38, 28, 30, 54), (68, 64, 70, 28), (120, 78, 92, 14), (175, 83, 99, 8),
    (228, 70, 84, 4), (250, 0, 0, 0),
]
_HAIR = [(-50, 0, 0, 0), (-45, 70, 84, 0), (5, 93, 110, 0), (55, 85, 98, 0), (90, 48, 58, 0), (94, 0, 0, 0)]
_UPPER_ARM = [
    (-338, 0, 0, 0), (-336, 26, 26, 0), (-300, 41, 42, 0), (-245, 42, 45, 0), (-160, 50, 56, 3),
    (-85, 52, 56, 0), (-10, 62, 64, 0), (36, 42, 48, 0), (46, 0, 0, 0),
]
_FOREARM = [
    (-280, 0, 0, 0), (-279, 17, 21, 0), (-255, 24, 29, 0), (-190, 29, 34, 0), (-80, 42, 46, 0),
    (-5, 38, 39, 0), (33, 26, 26, 0), (35, 0, 0, 0),
]
_PALM = [
    (-118, 0, 0, 0), (-116, 11, 36, 0), (-85, 17, 46, 0), (-40, 21, 42, 2), (-2, 19, 26, 0), (16, 12, 16, 0),
    (18, 0, 0, 0),
]
_FINGER = [(-84, 0, 0, 0), (-77, 9, 9, 0), (0, 13, 12, 0), (8, 0, 0, 0)]
_THIGH = [
    (-482, 0, 0, 0), (-480, 36, 38, 0), (-432, 54, 57, 2), (-365, 56, 61, 4), (-240, 76, 82, 8),
    (-100, 89, 96, 2), (0, 86, 94, -6), (70, 46, 56, -4), (76, 0, 0, 0),
]
_SHANK = [
    (-442, 0, 0, 0), (-440, 24, 26, 0), (-405, 31, 35, 0), (-330, 31, 36, -2), (-230, 47, 52, -10),
    (-135, 60, 66, -15), (-55, 50, 53, -3), (0, 53, 56, 1), (44, 34, 36, 0), (46, 0, 0, 0),
]
# From heel to toe, with y pointing down.
_FOOT = [
    (-62, 0, 0, 40), (-60, 26, 26, 42), (-25, 39, 48, 24), (25, 41, 48, 24), (80, 47, 31, 40),
    (140, 50, 21, 49), (186, 30, 14, 55), (190, 0, 0, 56),
]
# fmt: on

_DARK = (0.16, 0.19, 0.26)
_SHOE = (0.42, 0.46, 0.54)
_WHITE = (1.0, 1.0, 1.0)
REST = Pose().joint_positions()


def _rounded(sections: ArrayLike, sides: int = 12, squareness: float = 0.0) -> Mesh:
    """A loft whose outline has had its corners cut (Chaikin's method)."""
    points = np.asarray(sections, float) / 1000
    cuts = np.stack([0.75 * points[:-1] + 0.25 * points[1:], 0.25 * points[:-1] + 0.75 * points[1:]], axis=1)
    return loft([points[0], *cuts.reshape(-1, 4)[1:-1], points[-1]], sides, squareness)


def _placed(mesh: Mesh, at: ArrayLike, pitch: float = 0, colour: ArrayLike = _WHITE) -> Mesh:
    """Turned by `pitch` degrees about x, then moved by `at` millimetres."""
    turn = quaternion.to_matrix(quaternion.about(quaternion.X, np.radians(pitch))).T
    positions = mesh.positions @ turn + np.divide(at, 1000)
    return Mesh(positions, mesh.normals @ turn, mesh.triangles, colour)


def _blob(radii: ArrayLike, at: ArrayLike, pitch: float = 0, colour: ArrayLike = _WHITE) -> Mesh:
    ball = sphere(8)
    return _placed(smooth(ball.positions * np.divide(radii, 1000), ball.triangles), at, pitch, colour)


def _reflected(mesh: Mesh) -> Mesh:
    flip = np.array([-1, 1, 1])
    return Mesh(mesh.positions * flip, mesh.normals * flip, mesh.triangles[:, ::-1], mesh.colours)


def _smile() -> Mesh:
    ball = sphere(10)
    depth, height, across = ball.positions.T
    millimetres = np.column_stack(
        [28 * across, 98 + 6 * depth - 8 * across**2, 86 + 5 * height + 11 * across**2]
    )
    return replace(smooth(millimetres / 1000, ball.triangles), colours=_SHOE)


def _head() -> Mesh:
    eye = _blob((10, 7, 12), (32, 98, 158), colour=_DARK)
    ear = _blob((9, 15, 25), (80, 4, 138))
    side = join([eye, ear])
    nose = _blob((13, 16, 27), (0, 104, 132), pitch=22)
    hair = _placed(_rounded(_HAIR, 16), (0, 2, 176), pitch=30, colour=_DARK)
    return join([_rounded(_HEAD, 16), side, _reflected(side), nose, _smile(), hair])


def _hand() -> Mesh:
    finger = loft(np.divide(_FINGER, 1000), sides=6)
    knuckles = (30, -92), (10, -100), (-10, -96), (-29, -82)
    fingers = [_placed(finger, (0, y, z), pitch=y / 8) for y, z in knuckles]
    return join([_rounded(_PALM, 8), _placed(finger, (-6, 24, -26), pitch=36), *fingers])


def _rigid_parts() -> Iterator[tuple[Segment, Mesh]]:
    yield Segment.HEAD, _head()
    right_limbs = {
        "upper_arm": _rounded(_UPPER_ARM),
        "forearm": _rounded(_FOREARM),
        "hand": _hand(),
        "thigh": _rounded(_THIGH),
        "shank": _rounded(_SHANK),
        "foot": _placed(_rounded(_FOOT, 12, 0.3), (0, 0, 0), pitch=-90, colour=_SHOE),
    }
    for name, mesh in right_limbs.items():
        yield Segment(f"right_{name}"), mesh
        yield Segment(f"left_{name}"), _reflected(mesh)


def _spine_skin(heights: Array) -> tuple[NDArray[np.int64], Array]:
    """Joints and weights. The waist and the neck bend gradually, from the trunk to the pelvis or head."""
    pelvis, trunk, head = (anatomy.INDEX[s] for s in (Segment.PELVIS, Segment.TRUNK, Segment.HEAD))
    joints, weights = np.zeros((len(heights), 4), np.int64), np.zeros((len(heights), 4))
    joints[:, 0], joints[:, 1] = trunk, np.where(heights < 0.4, pelvis, head)
    weights[:, 0] = np.interp(heights, [0.03, 0.21, 0.57, 0.65], [0, 1, 1, 0])
    weights[:, 1] = 1 - weights[:, 0]
    return joints, weights


@cache
def body_mesh() -> Mesh:
    """Standing in the neutral pose."""
    torso = _rounded(_TORSO, 20, 0.15)
    parts = [_placed(torso, REST[anatomy.INDEX[Segment.PELVIS]] * 1000)]
    spine_joints, spine_weights = _spine_skin(torso.positions[:, 2])
    joints, weights = [spine_joints], [spine_weights]
    for segment, mesh in _rigid_parts():
        index, count = anatomy.INDEX[segment], len(mesh.positions)
        parts.append(replace(mesh, positions=mesh.positions + REST[index]))
        joints.append(np.full((count, 4), index))
        weights.append(np.tile([1.0, 0, 0, 0], (count, 1)))
    return replace(join(parts), joints=np.concatenate(joints), weights=np.concatenate(weights))
