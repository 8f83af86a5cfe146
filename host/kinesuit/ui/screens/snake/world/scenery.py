"""The courtyard at dusk, as one mesh with its light painted on."""

import itertools
import math
from functools import cache

import numpy as np
from arcade.gl import BufferDescription, Context
from numpy.typing import ArrayLike

from kinesuit.motion import quaternion
from kinesuit.motion.quaternion import Array
from kinesuit.motion.shape import mesh
from kinesuit.snake.arena import HALF_WIDTH
from kinesuit.ui import shaders
from kinesuit.ui.render.camera import View
from kinesuit.ui.render.renderer import SUN

WALL_HEIGHT = 1.1
_TILE = 2.0
_HAZE = np.array([0.20, 0.24, 0.40])
_SUNSET = 0.45  # its bearing, in radians
_PINES = 76
_CONE = mesh.loft([(0, 1, 1, 0), (1, 0, 0, 0)], 6)
_GLOW = np.array([0.30, 0.90, 0.82])


def _net(points: Array, colours: ArrayLike) -> Array:
    """Covers a grid of points (..., rows, columns, 3)."""
    grid = np.concatenate(np.broadcast_arrays(points, colours), axis=-1)
    a, b, c, d = grid[..., :-1, :-1, :], grid[..., :-1, 1:, :], grid[..., 1:, 1:, :], grid[..., 1:, :-1, :]
    return np.stack([a, b, c, a, c, d], axis=-2).reshape(-1, 3, 6)


def _solid(shape: mesh.Mesh, place: ArrayLike, size: ArrayLike, colour: ArrayLike, lit: bool = True) -> Array:
    corners = shape.positions[shape.triangles] * np.asarray(size) + np.asarray(place)
    facing = quaternion.normalise(np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0]))
    light = 0.72 + 0.38 * (facing @ SUN) if lit else np.ones(len(facing))
    haze = min(max(math.hypot(*np.asarray(place)[:2]) - 25, 0) / 70, 1)
    colours = np.asarray(colour) * light[:, None, None] * (1 - haze) + _HAZE * haze
    return np.concatenate(np.broadcast_arrays(corners, colours), axis=-1)


def _ring(radius: ArrayLike, height: ArrayLike, bearings: Array) -> Array:
    return np.stack(np.broadcast_arrays(radius * np.sin(bearings), radius * np.cos(bearings), height), -1)


def _floor() -> Array:
    count = round(2 * HALF_WIDTH / _TILE)
    cells = np.array(list(np.ndindex(count, count)))
    flat = (cells[:, None, None] + np.array([[[0, 0], [1, 0]], [[0, 1], [1, 1]]])) * _TILE - HALF_WIDTH
    pool = np.exp(-(flat**2).sum(-1, keepdims=True) / 420)
    colours = (1 - pool) * (0.17, 0.22, 0.37) + pool * (0.30, 0.39, 0.57)
    colours *= 1 - 0.11 * (cells.sum(1) % 2)[:, None, None, None]
    colours += (np.abs(flat).max(-1, keepdims=True) >= HALF_WIDTH) * _GLOW * 0.13
    return _net(np.pad(flat, [(0, 0)] * 3 + [(0, 1)]), colours)


def _walls(chance: np.random.Generator) -> list[Array]:
    cube, middle = mesh.cube(), HALF_WIDTH + 0.3
    blocks, copings, lanterns = [], [], []
    for side, axes in itertools.product((-middle, middle), ([0, 1, 2], [1, 0, 2])):
        for along in np.arange(-HALF_WIDTH + 1.5, HALF_WIDTH, 3):
            stone = np.array([0.36, 0.40, 0.58]) * chance.uniform(0.88, 1.08)
            place, size = np.array([[along, side, WALL_HEIGHT / 2], [1.5, 0.3, WALL_HEIGHT / 2]])[:, axes]
            long_faces = np.abs(cube.normals[cube.triangles[:, 0], axes[1]]) > 0
            blocks.append(_solid(cube, place, size, stone)[long_faces])
        place, size = np.array([[0, side, WALL_HEIGHT], [middle, 0.33, 0.06]])[:, axes]
        copings.append(_solid(cube, place, size, _GLOW * 0.9, lit=False))
        for along in np.linspace(-middle, middle, 7):
            x, y = np.array([along, side])[axes[:2]]
            lanterns.append(_solid(cube, (x, y, WALL_HEIGHT + 0.3), (0.27, 0.27, 0.24), (0.44, 0.47, 0.64)))
            lanterns.append(_solid(cube, (x, y, 1.86), (0.2, 0.2, 0.22), (1, 0.84, 0.48), lit=False))
            lanterns.append(_solid(_CONE, (x, y, 2.04), (0.4, 0.4, 0.3), (0.34, 0.36, 0.54)))
    return [*blocks, *copings, *lanterns]


def _pines(chance: np.random.Generator) -> list[Array]:
    parts = []
    bearings = chance.permutation(np.linspace(0, math.tau, _PINES, endpoint=False))
    for bearing, beyond in zip(bearings, np.linspace(32, 12, _PINES), strict=True):
        way = np.array([math.sin(bearing), math.cos(bearing)])
        x, y = way / np.abs(way).max() * (HALF_WIDTH + beyond)
        size, green = chance.uniform(1.5, 2.5), np.array([0.09, 0.29, 0.32]) * chance.uniform(0.8, 1.2)
        for foot, width in ((0, 1), (0.9, 0.76), (1.7, 0.5)):
            parts.append(_solid(_CONE, (x, y, foot * size), (width * size, width * size, 1.5 * size), green))
    return parts


def _distance(chance: np.random.Generator) -> list[Array]:
    """The sky, the sun, two ranges of hills and the ground outside the walls."""
    bearings = np.linspace(0, math.tau, 49)
    rises = np.radians([0, 4, 10, 19, 35, 90])[:, None]
    dusk = [(0.55, 0.42, 0.6), (0.52, 0.4, 0.6), (0.33, 0.31, 0.56), (0.17, 0.22, 0.45), (0.09, 0.13, 0.3)]
    warmth = np.exp(2.2 * (np.cos(bearings - _SUNSET) - 1)) * np.exp(-4 * rises)
    sky = np.array([*dusk, (0.05, 0.08, 0.19)])[:, None] + warmth[..., None] * (0.62, 0.30, -0.16)
    sun = _solid(mesh.sphere(20), _ring(330, 42, np.array(_SUNSET)), 20, 0)
    sun[..., 3:] = 1, 0.88, 0.62
    parts = [_net(_ring(420 * np.cos(rises), 420 * np.sin(rises), bearings), sky), sun]
    for radius, tallest, colour in ((260, 34, (0.32, 0.27, 0.48)), (180, 15, (0.17, 0.19, 0.37))):
        peaks = np.resize(chance.uniform(0.3, 1, len(bearings) - 1), len(bearings)) * tallest
        hills = np.stack([_ring(radius, -1, bearings), _ring(radius, peaks, bearings)])
        parts.append(_net(hills, np.array([_HAZE, colour])[:, None]))
    square = HALF_WIDTH / np.maximum(np.abs(np.sin(bearings)), np.abs(np.cos(bearings)))
    ground = np.stack([_ring(square, 0, bearings), _ring(105, 0, bearings), _ring(200, 0, bearings)])
    return [*parts, _net(ground, np.array([(0.07, 0.17, 0.22), _HAZE, _HAZE])[:, None])]


@cache
def _vertices() -> bytes:
    """From the farthest in. The eye is never far outside the walls, so no depth test is needed."""
    chance = np.random.default_rng(4)
    parts = [*_distance(chance), _floor(), *_pines(chance), *_walls(chance)]
    return np.concatenate(parts, dtype="f4").tobytes()


class Scenery:
    def __init__(self, context: Context) -> None:
        self._context = context
        self._program = shaders.compile_program(context, "painted", "backdrop")
        content = BufferDescription(context.buffer(data=_vertices()), "3f 3f", ["position", "colour"])
        self._geometry = context.geometry([content], mode=context.TRIANGLES)

    def draw(self, view: View) -> None:
        """Fills the active framebuffer."""
        self._context.front_face = "ccw"
        self._context.enable_only(self._context.CULL_FACE)
        shaders.set_uniforms(self._program, world_to_clip=view.world_to_clip)
        self._geometry.render(self._program)
