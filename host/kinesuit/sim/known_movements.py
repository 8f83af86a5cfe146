"""Movements whose right answers follow from physics."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from kinesuit.link.recording import Recording
from kinesuit.motion import quaternion
from kinesuit.motion.pose import Motion, Pose
from kinesuit.sim.wearer import EARTH_FIELD, GRAVITY


def turning(
    orientations: ArrayLike,
    rate: float = 100,
    sensor: str = "left_thigh",
    start: float = 0.0,
    field: bool = True,
) -> Recording:
    """What a perfect sensor reads as it goes through these orientations without travelling."""
    q = np.asarray(orientations, float)
    gyro = quaternion.to_rotation_vector(quaternion.relative(np.vstack([q[:1], q[:-1]]), q)) * rate
    accel, north = (quaternion.rotate(quaternion.inverse(q), vector) for vector in (GRAVITY, EARTH_FIELD))
    readings = np.hstack([gyro, accel, north if field else north * np.nan])
    return Recording((sensor,), start + np.arange(len(q)) / rate, np.zeros(len(q), int), readings)


def resting(seconds: float, **options: Any) -> Recording:
    return turning([quaternion.IDENTITY] * round(seconds * 100), **options)


UNLOADED_ON_THE_FLOOR = 0.038  # s: a person's toes leave after the force ends, and touch before it returns.
JUMP_HEIGHT = 9.81 * (0.41 - UNLOADED_ON_THE_FLOOR) ** 2 / 8


def jumping() -> Motion:
    """Weightless from 0.95 to 1.36 s, as a person is in a jump of JUMP_HEIGHT."""
    t = np.arange(0, 2.5, 0.01)
    phases = [
        (t < 0.5, 0),
        (t < 0.75, -4),
        (t < 0.95, 15),
        (t < 1.36, -9.81),
        (t < 1.56, 15),
        (t < 1.81, -3.9),
    ]
    rise = np.cumsum(np.cumsum(np.select(*zip(*phases, strict=True)))) * 1e-4
    return Motion(
        0.01, np.tile(Pose().rotations, (len(t), 1, 1)), Pose().position + np.outer(rise, quaternion.Z)
    )
