"""Points of view."""

import math
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from kinesuit.motion import quaternion
from kinesuit.motion.quaternion import Array

FIELD_OF_VIEW = math.radians(32)
NEAR, FAR = 0.05, 500.0
FOLLOW_SECONDS = 0.35
MOST_LAG = 0.3
"""Metres by which the camera may trail a runner."""


class View(NamedTuple):
    """4 × 4 matrices that act on column vectors, in OpenGL's convention."""

    world_to_eye: Array
    projection: Array

    @property
    def eye(self) -> Array:
        return -self.world_to_eye[:3, 3] @ self.world_to_eye[:3, :3]

    @property
    def world_to_clip(self) -> Array:
        return self.projection @ self.world_to_eye


def look_at(eye: ArrayLike, target: ArrayLike, up: ArrayLike = quaternion.Z) -> Array:
    """A world-to-eye matrix. `up` must not lie along the line of sight."""
    back = quaternion.normalise(np.subtract(eye, target))
    right = quaternion.normalise(np.cross(np.asarray(up, float), back))
    matrix = np.eye(4)
    matrix[:3, :3] = right, np.cross(back, right), back
    matrix[:3, 3] = -matrix[:3, :3] @ np.asarray(eye, float)
    return matrix


def perspective(aspect: float, field_of_view: float = FIELD_OF_VIEW) -> Array:
    """`field_of_view` is from top to bottom, in radians."""
    focal = 1 / math.tan(field_of_view / 2)
    depth = (FAR + NEAR) / (NEAR - FAR), 2 * FAR * NEAR / (NEAR - FAR)
    return np.array([[focal / aspect, 0, 0, 0], [0, focal, 0, 0], [0, 0, *depth], [0, 0, -1, 0]])


@dataclass
class OrbitCamera:
    """Circles a subject. At first it stands to the north, facing a figure in the neutral pose."""

    subject: Array = field(default_factory=lambda: np.array([0.0, 0.0, 1.0]))
    distance: float = 4.8
    heading: float = 0.0
    """Radians anticlockwise from north of the subject."""
    elevation: float = math.radians(8)
    mirrored: bool = False

    def __post_init__(self) -> None:
        self.reset()

    def reset(self) -> None:
        """Undo the user's orbit, zoom and pan."""
        self._turn = self._tilt = 0.0
        self._zoom = 1.0
        self._shift = np.zeros(3)

    def orbit(self, right: float, up: float) -> None:
        """Move the eye round the subject, in radians as seen on screen."""
        self._turn += -right if self.mirrored else right
        self._tilt = min(max(self.elevation + self._tilt + up, 0.0), math.radians(88)) - self.elevation

    def zoom(self, steps: float) -> None:
        self._zoom = min(max(self._zoom * 0.9**steps, 0.12), 10.0)

    def pan(self, right: float, up: float) -> None:
        """Slide the view, in window heights."""
        height = 2 * self.distance * self._zoom * math.tan(FIELD_OF_VIEW / 2)
        self._shift += height * np.array([-right if self.mirrored else right, up]) @ self._axes()[:2]

    def follow(self, position: Array, elapsed: float) -> None:
        """Glide over the floor after `position`, keeping the same height."""
        lag = (self.subject[:2] - position[:2]) * math.exp(-elapsed / FOLLOW_SECONDS)
        self.subject[:2] = position[:2] + lag * MOST_LAG / max(math.hypot(*lag), MOST_LAG)

    def view(self, aspect: float) -> View:
        axes = self._axes()
        eye = self.subject + self._shift + axes[2] * self.distance * self._zoom
        matrix = np.eye(4)
        matrix[:3, :3], matrix[:3, 3] = axes, -axes @ eye
        return View(matrix, perspective(-aspect if self.mirrored else aspect))

    def _axes(self) -> Array:
        """The eye's right, up and back."""
        heading, elevation = self.heading + self._turn, self.elevation + self._tilt
        x, y = -math.sin(heading), math.cos(heading)
        level, rise = math.cos(elevation), math.sin(elevation)
        return np.array([[-y, x, 0], [-x * rise, -y * rise, level], [x * level, y * level, rise]])
