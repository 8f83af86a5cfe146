"""Movements and measures for the fusion filter's tests."""

import numpy as np

from harness.fusion import ACCEL, CLIPPED, FIELD, GYRO, SECONDS
from harness.fusion.signals import MOUNTING
from kinesuit.motion import quaternion
from kinesuit.motion.quaternion import Z


def times(seconds, rate=100):
    return np.arange(round(seconds * rate)) / rate


def between(t, start, end):
    return (t >= start) & (t < end)


def six_axis(samples):
    samples[:, FIELD] = np.nan
    return samples


def swaying(t):
    """A standing person's limb, which turns at about 1°/s."""
    angles = np.radians([0.2, 0.25, 0.1]) * np.sin(np.outer(t, [3.1, 2.3, 5.2]))
    return quaternion.multiply(quaternion.from_rotation_vector(angles), MOUNTING)


def turning(axis, degrees_a_second, start):
    return lambda t: quaternion.multiply(
        quaternion.about(axis, np.radians(degrees_a_second) * np.maximum(t - start, 0)), MOUNTING
    )


def swinging(t):
    """The acceleration of a limb that swings by about 20 cm."""
    return 3 * np.cos(np.outer(t, [4.1, 3.3, 5.2]))


def hostile_samples(seed):
    """Runs of zeros, specks and absurd readings, in steps from 1 µs to an hour."""
    random, runs = np.random.default_rng(seed), 120
    rows = np.zeros((runs, CLIPPED + 1))
    rows[:, SECONDS] = random.choice([1e-6, 0.001, 0.01, 0.04, 0.3, 3600], runs)
    for columns, largest in ((GYRO, 1e3), (ACCEL, 1e4), (FIELD, 1e5)):
        sizes = random.choice([0, 1e-30, 1e-12, 1e-3, 1, 10, largest], (runs, 1))
        rows[:, columns] = sizes * random.choice([-1, 0, 0.3, 1], (runs, 3))
    rows[random.random(runs) < 0.2, FIELD] = np.nan
    rows[:, CLIPPED] = random.random(runs) < 0.2
    return np.repeat(rows, random.choice([1, 3, 60], runs), axis=0)


def degrees_apart(a, b):
    return np.degrees(quaternion.angle(quaternion.relative(a, b)))


def tilt_error(estimate, truth):
    x, y, z = quaternion.rotate(quaternion.multiply(estimate, quaternion.inverse(truth)), Z).T
    return np.degrees(np.arctan2(np.hypot(x, y), z))


def heading_error(estimate, truth):
    return np.degrees(np.abs(quaternion.twist(quaternion.multiply(estimate, quaternion.inverse(truth)), Z)))
