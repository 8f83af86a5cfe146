"""Where each view is seen from. Each function returns a world-to-eye matrix."""

import math

import numpy as np

from kinesuit.motion import quaternion
from kinesuit.motion.quaternion import Array
from kinesuit.snake.game import direction
from kinesuit.ui.render.camera import look_at
from kinesuit.ui.screens.snake.world.animation import Animation

CHASE_FIELD = math.radians(52)
RIDING_FIELD = math.radians(62)
RIDING_HEIGHT = 1.2


def chasing(animation: Animation) -> Array:
    """Behind and above. It draws back when the game is lost."""
    ahead = np.array([*direction(animation.chase_heading), 0])
    head = animation.head * (1, 1, 0.35)
    away = 1 - 0.6 * math.expm1(-animation.lost_for)
    return look_at(head + (4.6 * quaternion.Z - 8.4 * ahead) * away, head + 4.6 * ahead)


def riding(animation: Animation, heading: float, tilt: Array, downwards: float = 0.0) -> Array:
    """From just above the snake's head, turned as the player's is."""
    turn = quaternion.multiply(
        quaternion.about(quaternion.Z, -heading), tilt, quaternion.about(quaternion.X, -downwards)
    )
    _, forward, up = quaternion.to_matrix(turn).T
    eye = animation.head + np.array([*-0.6 * direction(animation.heading), RIDING_HEIGHT])
    return look_at(eye, eye + forward, up)


def circling(animation: Animation) -> Array:
    """For behind the menus, with the snake to the right of them."""
    bearing = 3.4 + 0.07 * animation.clock
    back, left = np.array([*direction(bearing), 0]), np.array([*direction(bearing + math.pi / 2), 0])
    return look_at(
        animation.head * (1, 1, 0) + 9 * back + (0, 0, 3.6),
        animation.head * (1, 1, 0) + 2.6 * left + (0, 0, 1.3),
    )
