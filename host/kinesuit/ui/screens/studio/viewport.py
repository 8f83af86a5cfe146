"""The skeleton in 3D, as bones or as the window's figure, and the camera that frames it."""

import math

import numpy as np

from kinesuit.motion import quaternion
from kinesuit.motion.quaternion import Array
from kinesuit.motion.shape.mesh import loft, sphere
from kinesuit.motion.skeleton import Clip
from kinesuit.studio.stage import Extent, Staging
from kinesuit.ui import theme
from kinesuit.ui.render import figure
from kinesuit.ui.render.backdrop import Backdrop
from kinesuit.ui.render.camera import FIELD_OF_VIEW, MOST_LAG, OrbitCamera, View
from kinesuit.ui.render.scene import Scene, transforms
from kinesuit.ui.theme import Colour
from kinesuit.ui.widgets import Box, Point
from kinesuit.ui.window import Window

_BONE = loft([(0, 0, 0, 0), (0.12, 0.85, 0.85, 0), (0.25, 1, 1, 0), (0.95, 0.35, 0.35, 0), (1, 0, 0, 0)], 8)
_JOINT = sphere(8)
_THREE_QUARTERS, _SIDE_ON = math.radians(25), math.radians(65)
_PICK_REACH = 18


class Viewport:
    def __init__(self, window: Window) -> None:
        self.camera = OrbitCamera(elevation=math.radians(10))
        self.shows_bones = False
        self._window = window
        self._framing = Extent(1, 0, 1.8, False)
        self._since_draw = math.inf
        self._on_screen: Array = np.zeros((0, 2, 2))
        self._owners: list[int] = []

    def aim(self, framing: Extent, facing: float) -> None:
        """Look at a body from its front and a little to one side, or at a long one from the side."""
        self._framing, self._since_draw = framing, math.inf
        long = 2 * framing.radius > 1.5 * (framing.high - framing.low)
        self.camera.heading = facing + (_SIDE_ON if long else _THREE_QUARTERS)
        self.camera.reset()

    def update(self, elapsed: float) -> None:
        self._since_draw += elapsed

    def draw(
        self, box: Box, stage: Staging, frame: Clip, colour: Colour, chosen: int | None, bound: list[int]
    ) -> None:
        """The sky fills the window, and the body is framed in `box`."""
        points = stage.points(frame)[0]
        view = self._view(box, points[stage.shown].mean(0))
        scene = Scene(Backdrop(centre=(self.camera.subject[0], self.camera.subject[1])))
        motion = None if self.shows_bones else stage.motion(frame)
        if motion:
            self._window.figure.add_to(scene, motion.pose_at(0), figure.paint(colour))
        else:
            _add_bones(scene, stage, points, colour, chosen, bound)
        self._window.draw_scene(scene, view)

        hud = self._window.hud
        x, y, _, depth = view.world_to_clip @ np.column_stack([points, np.ones(len(points))]).T
        seen = np.column_stack([x, -y]) / np.maximum(depth, 1e-3)[:, None]
        seen = (seen + 1) / 2 * (hud.box.width, hud.box.height)
        self._on_screen, self._owners = seen[stage.bones], stage.bones[:, 0].tolist()
        if chosen is not None and depth[chosen] > 0:
            hud.disc(tuple(seen[chosen]), 9, theme.WARNING, outline=2)

    def bone_at(self, point: Point) -> int | None:
        if not self._owners:
            return None
        starts, along = self._on_screen[:, 0], self._on_screen[:, 1] - self._on_screen[:, 0]
        share = (((point - starts) * along).sum(1) / np.maximum((along**2).sum(1), 1e-9)).clip(0.1, 0.9)
        distances = np.linalg.norm(starts + along * share[:, None] - point, axis=1)
        return self._owners[distances.argmin()] if distances.min() < _PICK_REACH else None

    def _view(self, box: Box, centre: Array) -> View:
        camera, (radius, low, high, climbs) = self.camera, self._framing
        camera.follow(centre, self._since_draw)
        self._since_draw = 0
        camera.subject[2] = (low + high) / 2 + (centre[2] if climbs else 0)
        half = max((high - low) / 2 + 0.2 * radius, (radius + MOST_LAG) / box.aspect, 0.3)
        camera.distance = 1.04 * half / math.tan(FIELD_OF_VIEW / 2) + radius / 2

        whole, into_box = self._window.hud.box, np.eye(4)
        into_box[0, [0, 3]] = box.width / whole.width, 2 * box.centre[0] / whole.width - 1
        into_box[1, [1, 3]] = box.height / whole.height, 1 - 2 * box.centre[1] / whole.height
        view = camera.view(box.aspect)
        return view._replace(projection=into_box @ view.projection)


def _add_bones(
    scene: Scene, stage: Staging, points: Array, colour: Colour, chosen: int | None, bound: list[int]
) -> None:
    colours = np.tile(colour, (len(points), 1))
    colours[bound] = theme.FAULT
    if chosen is not None:
        colours[chosen] = theme.WARNING
    owners, tips = stage.bones.T
    along = points[tips] - points[owners]
    lengths = np.linalg.norm(along, axis=-1)
    girths = np.minimum(0.16 * lengths, 0.022 + 0.04 * lengths)
    drawn = lengths > 1e-6
    turns = quaternion.between(quaternion.Z, along[drawn])
    sizes = np.column_stack([girths, girths, lengths])[drawn]
    scene.add(_BONE, transforms(points[owners[drawn]], turns, sizes), colours[owners[drawn]])
    radii = np.full(len(points), 0.006)
    np.maximum.at(radii, owners, 0.75 * girths)
    body = stage.body
    scene.add(_JOINT, transforms(points[body], scales=radii[body, None]), 0.75 * colours[body])
