"""The expert and the player side by side, as in a mirror, turned to show the movement best."""

import cmath
import math
from collections.abc import Mapping
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from kinesuit.coach.exercise import Exercise, Side
from kinesuit.coach.scoring import shape
from kinesuit.link.segments import Segment
from kinesuit.motion import anatomy, quaternion
from kinesuit.motion.pose import Pose
from kinesuit.motion.quaternion import Array
from kinesuit.ui import theme
from kinesuit.ui.render import figure
from kinesuit.ui.render.backdrop import Backdrop
from kinesuit.ui.render.camera import FIELD_OF_VIEW, MOST_LAG, OrbitCamera, View
from kinesuit.ui.render.scene import Scene
from kinesuit.ui.widgets import Box
from kinesuit.ui.window import Window

REMEMBERED = 600
"""Poses of the expert's."""

_MOST_TURN = math.radians(58)
_FOLLOW_SECONDS = 0.8
_LABEL_ROOM = 44
_EXPERT_PAINT = figure.paint(theme.EXPERT)


class Framing(NamedTuple):
    turn: float
    centre: complex
    """Of the floor that the movement covers once turned, as east + i·north."""
    width: float
    body_width: float
    """The most at any one moment. Two figures travel together, so this is all that must lie between them."""
    height: float


@lru_cache(maxsize=16)
def framing(exercise: Exercise) -> Framing:
    ends = _ends(exercise, np.linspace(0, exercise.motion.duration, 60))
    # Seen from the side if its postures reach forwards, and from the front if they reach sideways.
    reaches = _ends(exercise, np.array([m.time for m in exercise.milestones])) - ends[0]
    sideways, forward, _ = np.array([m.hold + 0.1 for m in exercise.milestones]) @ np.square(reaches).sum(1)
    turn = (
        _MOST_TURN * (forward / (forward + sideways + 1e-9)) ** 3 * (-1 if exercise.side is Side.LEFT else 1)
    )
    floor = (ends[..., 0] + 1j * ends[..., 1]) * np.exp(1j * turn)
    centre = complex(floor.real.min() + floor.real.max(), floor.imag.min() + floor.imag.max()) / 2
    widths = np.maximum([np.ptp(floor.real), np.ptp(floor.real, axis=1).max()], 1.0) + 0.12
    return Framing(turn, centre, widths[0], widths[1], max(ends[..., 2].max(), 1.8) + 0.12)


def _ends(exercise: Exercise, times: Array) -> Array:
    rotations, positions = exercise.motion.sample(times)
    return anatomy.joint_positions(rotations, positions) + quaternion.rotate(rotations, anatomy.ENDS)


def _moved(pose: Pose, turn: float, shift: complex) -> Pose:
    """Turned about the origin, then shifted over the floor."""
    yaw = math.cos(turn / 2), 0, 0, math.sin(turn / 2)
    place = complex(*pose.position[:2]) * cmath.rect(1, turn) + shift
    position = np.array([place.real, place.imag, pose.position[2]])
    return Pose(pose.time, quaternion.multiply(yaw, pose.rotations), position, pose.tracked)


@lru_cache(REMEMBERED)
def _posed_expert(model: figure.DrawnFigure, pose: Pose, turn: float, shift: complex) -> tuple[Pose, Scene]:
    pose, scene = _moved(pose, turn, shift), Scene()
    model.add_to(scene, pose, _EXPERT_PAINT)
    return pose, scene


class Stage:
    def __init__(self, window: Window) -> None:
        self.camera = OrbitCamera(mirrored=True)
        self._window = window
        self._facing: complex | None = None
        self._stray = 0j

    def forget(self) -> None:
        """The next pose is put in its place at once."""
        self._facing = None

    def follow(self, expert: Pose, player: Pose, elapsed: float) -> None:
        """Whichever way the player faces and wherever they wander, ease them into the expert's place."""
        if not player.tracked:
            self.forget()
            return
        axes = shape.shape_of(np.array([expert.rotations, player.rotations]))
        level = axes[..., 0] + 1j * axes[..., 1]
        facing = complex((level[0] * level[1].conj()) @ _weights(player.tracked))
        share = 1.0 if self._facing is None else -math.expm1(-elapsed / _FOLLOW_SECONDS)
        self._facing = facing * share + (self._facing or 0) * (1 - share)
        wanted = complex(*player.position[:2]) - complex(*expert.position[:2]) / cmath.rect(1, self._turn)
        lag = (self._stray - wanted) * (1 - share)
        self._stray = wanted + lag * MOST_LAG / max(abs(lag), MOST_LAG)

    def draw(
        self,
        box: Box,
        exercise: Exercise,
        expert: Pose,
        player: Pose | None = None,
        marks: Mapping[Segment, float] | None = None,
    ) -> None:
        """The scene fills the window, and the figures fit in `box`."""
        window, hud, frame = self._window, self._window.hud, framing(exercise)
        apart = frame.body_width / 2 if player else 0.0
        view = self._view(box, frame.width + 2 * apart, frame.height)
        expert, posed = _posed_expert(window.figure, expert, frame.turn, -apart - frame.centre)
        scene = Scene(Backdrop(radius=max(2.6, 1.6 * frame.width)), list(posed.items))
        names = []
        if player:
            turn = self._turn + frame.turn
            player = _moved(player, turn, apart - frame.centre - self._stray * cmath.rect(1, turn))
            window.figure.add_to(scene, player, figure.paint(theme.PLAYER, player.tracked, marks))
            names = [("Expert", expert, theme.EXPERT), ("You", player, theme.PLAYER)]
        window.draw_scene(scene, view)
        to_clip = view.world_to_clip
        for name, pose, colour in names:
            clip = to_clip @ (*pose.position[:2], 0, 1)
            x = round((clip[0] / clip[3] + 1) * hud.box.width / 2)
            hud.centred(name, (x, box.bottom - 14), theme.BODY, colour)

    @property
    def _turn(self) -> float:
        return cmath.phase(self._facing or 1)

    def _view(self, box: Box, width: float, height: float) -> View:
        whole = self._window.hud.box
        scale = min(box.width / width, (box.height - _LABEL_ROOM) / height)
        self.camera.distance = whole.height / 2 / math.tan(FIELD_OF_VIEW / 2) / scale + 0.2
        self.camera.subject[2] = min((box.height - _LABEL_ROOM) / scale, 1.25 * height) / 2
        view = self.camera.view(whole.aspect)
        # Slid across the window, as a shift lens does, so that the figures are still seen square on.
        slide = np.eye(4)
        slide[0, 3] = 2 * box.centre[0] / whole.width - 1
        slide[1, 3] = 1 - 2 * (box.centre[1] - _LABEL_ROOM / 2) / whole.height
        return View(view.world_to_eye, slide @ view.projection)


@lru_cache(maxsize=8)
def _weights(tracked: frozenset[Segment]) -> Array:
    return shape.weights_for(tracked, tracked)
