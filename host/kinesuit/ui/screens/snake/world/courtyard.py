"""Draws the courtyard, the snake, the apple and any hurdle."""

import math

import numpy as np
from numpy.typing import ArrayLike

from kinesuit.motion import quaternion
from kinesuit.motion.quaternion import Array
from kinesuit.motion.shape.mesh import Mesh
from kinesuit.snake.arena import HALF_WIDTH, RADIUS
from kinesuit.snake.game import direction
from kinesuit.snake.workout import Hurdle
from kinesuit.ui.render.camera import View
from kinesuit.ui.render.scene import Scene, transforms
from kinesuit.ui.screens.snake.world import models
from kinesuit.ui.screens.snake.world.animation import SPARK_SECONDS, Animation
from kinesuit.ui.screens.snake.world.scenery import Scenery
from kinesuit.ui.window import Window

_DETAIL = np.array([36, 150, 80])
"""How many of the nearest links get the finest model, at least the middle one, and a shadow."""
_LONG = 400
"""With fewer links than this in sight, there is time for more detail."""
_PATTERN = np.array([models.GREEN, models.GREEN, models.DARK_GREEN, models.GOLD, models.DARK_GREEN])
_SHADE = (0.16, 0.21, 0.33)
_ASH = (0.5, 0.55, 0.62)
_TAPERED_LINKS = 6
_HURDLE_STRIPES = 24


def _facing(places: ArrayLike, forward: Array, sizes: ArrayLike) -> Array:
    """(n, 4, 4) matrices that turn y to `forward`, without rolling."""
    right = quaternion.normalise(forward[:, [1, 0, 2]] * (1, -1, 0) + (1e-6, 0, 0))
    matrices = np.zeros((len(forward), 4, 4))
    matrices[:, :3, :3] = np.stack([right, forward, np.cross(right, forward)], -1) * np.reshape(
        sizes, (-1, 1, 1)
    )
    matrices[:, :3, 3] = places
    return matrices


class Courtyard:
    def __init__(self, window: Window) -> None:
        self._window = window
        self._scenery = Scenery(window.ctx)

    def scene(self, animation: Animation, view: View, riding: bool = False) -> Scene:
        """Of what moves. It serves for any view that is close to this one."""
        scene = Scene(backdrop=None)
        _add_head(scene, animation, models.OWN_HEAD if riding else models.HEAD)
        _add_body(scene, animation, view)
        _add_apple(scene, animation)
        if hurdle := animation.game.workout.hurdle:
            _add_hurdle(scene, hurdle)
        sparks = animation.sparks
        sizes = 0.09 * (1 - sparks[:, 9:] / SPARK_SECONDS)
        spins = quaternion.from_rotation_vector(sparks[:, 3:6] * sparks[:, 9:] * 2)
        scene.add(models.CUBE, transforms(sparks[:, :3], spins, sizes), sparks[:, 6:9] * 1.3, shadow=False)
        return scene

    def draw(self, scene: Scene, view: View) -> None:
        """Fills the active framebuffer. The scenery is all outside the arena, so it never hides the play."""
        self._scenery.draw(view)
        self._window.renderer.draw(scene, view, self._window.ctx.active_framebuffer)


def _add_head(scene: Scene, animation: Animation, model: Mesh) -> None:
    game, place = animation.game, animation.head + (0, 0, RADIUS)  # noqa: RUF005
    forward = quaternion.normalise([[*direction(animation.heading), 0.08 * game.climb]])
    flush = np.array([1 + 1.4 * game.danger, 1 - 0.55 * game.danger, 1 - 0.3 * game.danger])
    gulp = 1 + 0.25 * math.exp(-6 * animation.apple_age) * (game.apples > 0)
    scene.add(model, _facing(place, forward, RADIUS * gulp), flush, shadow=False)
    if (out := math.sin(5 * animation.clock) - 0.3) > 0:
        tongue = _facing(place + forward * RADIUS * (0.5 + 1.7 * out), forward, RADIUS)
        scene.add(models.TONGUE, tongue, shadow=False)
    level = np.array([[*direction(animation.heading), 0]])
    shadow = _facing(place * (1, 1, 0) + 0.1 * level + (0, 0, 0.01), level, 1.4 * RADIUS)
    scene.add(models.SHADOW, shadow, _SHADE, shadow=False)


def _add_body(scene: Scene, animation: Animation, view: View) -> None:
    count = len(animation.links)
    numbers = np.arange(count)
    sizes = RADIUS * np.interp(count - numbers, (1, _TAPERED_LINKS), (0.62, 1))
    if animation.game.apples:
        sizes *= 1 + 0.3 * np.exp(-((numbers - 16 * animation.apple_age) ** 2) / 2)  # the apple going down
    places = animation.links + sizes[:, None] * quaternion.Z
    withered = np.clip(animation.lost_for * max(count / 1.5, 15) - numbers, 0, 1)[:, None]
    colours = _PATTERN[numbers % len(_PATTERN)] * (1 - withered) + withered * _ASH

    clip = places @ view.world_to_clip[:, :3].T + view.world_to_clip[:, 3]
    depth = clip[:, 3]
    seen = np.flatnonzero((np.abs(clip[:, 0]) < depth + 2.5) & (depth > -2))
    seen = seen[np.argsort(depth[seen])]
    matrices = _facing(places[seen], animation.facing[seen], sizes[seen])
    # A wide view, such as each eye's, shows links smaller.
    spare = max(_LONG - len(seen), 0) / 3
    finest, middle, shadowed = ((_DETAIL + spare) * min(view.projection[1, 1] / 2, 1)).astype(int)
    for model, part in zip(models.LINKS, np.split(np.arange(len(seen)), [finest, middle]), strict=True):
        scene.add(model, matrices[part], colours[seen[part]], shadow=False)
    near = seen[:shadowed]
    flat = quaternion.normalise(animation.facing[near] * (1, 1, 0) + (0, 1e-6, 0))
    on_floor = places[near] * (1, 1, 0) + (-0.07, -0.09, 0.01)
    scene.add(models.SHADOW, _facing(on_floor, flat, 1.15 * sizes[near]), _SHADE, shadow=False)


def _add_hurdle(scene: Scene, hurdle: Hurdle) -> None:
    half, axes = HALF_WIDTH / _HURDLE_STRIPES, [hurdle.axis, 1 - hurdle.axis, 2]
    middles = np.linspace(half - HALF_WIDTH, HALF_WIDTH - half, _HURDLE_STRIPES)
    stripes = np.resize([models.GOLD, (1.2, 1.2, 1.2)], (_HURDLE_STRIPES, 3))
    bar = middles, hurdle.height, (0.06, half, 0.1), stripes
    posts = middles[1::2] - half, hurdle.height / 2, (0.05, 0.05, hurdle.height / 2), _ASH
    shadow = np.zeros(1), 0, (0.12, HALF_WIDTH, 0.01), _SHADE
    for along, up, size, colours in (bar, posts, shadow):
        places = np.stack(np.broadcast_arrays(hurdle.at, along, up), -1)[:, axes]
        scene.add(models.CUBE, transforms(places, scales=np.array(size)[axes]), colours, shadow=False)


def _add_apple(scene: Scene, animation: Animation) -> None:
    if (place := animation.game.apple) is None:
        return
    clock, grown = animation.clock, min(0.05 + 4 * animation.apple_age, 1) if animation.game.apples else 1
    spin, bob = quaternion.about(quaternion.Z, 1.5 * clock), 0.1 * math.sin(3 * clock)
    scene.add(models.APPLE, transforms(place + (0.7 + bob) * quaternion.Z, spin, 0.52 * grown), shadow=False)
    floor = place * (1, 1, 0)
    shadow = transforms(floor + 0.01 * quaternion.Z, scales=np.array([0.5, 0.34, 1]) * grown)
    scene.add(models.SHADOW, shadow, _SHADE, shadow=False)
    halo = transforms(floor + 0.02 * quaternion.Z, scales=grown * (1 - bob))
    scene.add(models.HALO, halo, (1.5, 0.5, 0.45), shadow=False)
    # The pointer grows with distance, so that it can be found from across the arena.
    size = grown * min(max(math.dist(place, animation.head) - 5, 0) / 16, 1)
    pointer = transforms(place + (1.9 + 2 * bob) * quaternion.Z, spin, size + 1e-3)
    scene.add(models.POINTER, pointer, (1.6, 0.42, 0.36), shadow=False)
