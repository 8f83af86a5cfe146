"""What a simulated sensor reads as it follows a known path."""

from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike

from harness.fusion import samples_of
from kinesuit.motion import quaternion
from kinesuit.motion.quaternion import Array, X, Y, Z

GRAVITY = 9.81 * Z  # m/s²
EARTH_FIELD = np.array([0.0, 18.0, -44.0])  # µT
MOUNTING = quaternion.from_rotation_vector([0.5, -1.9, 0.8])

# Functions of time: an orientation, and a vector in the world's axes.
Path = Callable[[Array], Array]


def still(t: Array) -> Array:
    return np.tile(MOUNTING, (len(t), 1))


def tumbling(t: Array) -> Array:
    """Turns to and fro about every axis, at about 2 rad/s."""
    yaw, pitch, roll = 1.5 * np.sin(0.7 * t), np.sin(1.9 * t), 1.2 * np.sin(1.13 * t)
    return quaternion.multiply(
        quaternion.about(Z, yaw), quaternion.about(Y, pitch), quaternion.about(X, roll), MOUNTING
    )


def readings(
    t: Array,
    turning: Path,
    *,
    accel: Path | None = None,
    field: Path | None = None,
    field_lag: float = 0.0,
    bias: ArrayLike = 0.0,
) -> Array:
    """Samples at the times `t`, each standing for the step before it, with a cheap chip's noise."""
    seconds = np.diff(t, prepend=2 * t[0] - t[1])
    middle = t - seconds / 2
    step = quaternion.to_rotation_vector(quaternion.relative(turning(t - seconds), turning(t)))
    force = GRAVITY + (accel(middle) if accel else 0)
    flux = EARTH_FIELD + (field(middle) if field else 0)
    noise = np.random.default_rng(0).normal(size=(3, len(t), 3))
    return samples_of(
        seconds,
        step / seconds[:, None] + np.asarray(bias) + np.radians(0.1) * noise[0],
        quaternion.rotate(quaternion.inverse(turning(middle)), force) + 0.04 * noise[1],
        quaternion.rotate(quaternion.inverse(turning(middle - field_lag)), flux) + 0.5 * noise[2],
    )
