"""The hub's filter and its peers, scored against optical truth."""

from pathlib import Path

import imufusion
import numpy as np
import vqf
from numpy.typing import NDArray

from harness.fusion import ACCEL, FIELD, GYRO, SECONDS, fuse, hub_command, read_trial
from kinesuit.motion import quaternion
from kinesuit.motion.quaternion import Array

SHIFTS = np.arange(-1, 1.6, 0.25)  # samples
MEASURES = ("total", "inclination")


def _kinesuit(samples: Array) -> Array:
    return fuse(hub_command("hub"), samples).orientation


def _vqf(samples: Array) -> Array:
    sensors = (np.ascontiguousarray(samples[:, columns]) for columns in (GYRO, ACCEL, FIELD))
    return np.asarray(vqf.VQF(samples[0, SECONDS]).updateBatch(*sensors)["quat9D"])


def _xio_fusion(samples: Array) -> Array:
    """With the settings of its advanced example, turned from north-west-up."""
    rate = 1 / samples[0, SECONDS]
    bias, ahrs = imufusion.Bias(), imufusion.Ahrs()
    bias.set_settings(imufusion.BiasSettings(sample_rate=rate))
    ahrs.set_settings(
        imufusion.AhrsSettings(
            sample_rate=rate,
            convention=imufusion.CONVENTION_NWU,
            gain=0.5,
            gyroscope_range=2000,
            acceleration_rejection=10,
            magnetic_rejection=10,
            rejection_timeout=5,
        )
    )
    orientations = np.empty((len(samples), 4))
    for index, row in enumerate(samples):
        ahrs.update(bias.update(np.degrees(row[GYRO])), row[ACCEL] / 9.81, row[FIELD])
        orientations[index] = ahrs.get_quaternion()
    return quaternion.multiply(quaternion.about(quaternion.Z, np.pi / 2), orientations)


FILTERS = {"Kinesuit": _kinesuit, "VQF": _vqf, "x-io Fusion": _xio_fusion}


def shifted_errors(orientations: Array, steps: Array, truth: Array) -> Array:
    """Total and inclination RMS error in degrees, at each time shift."""
    errors = []
    for shift in SHIFTS:
        ahead = quaternion.from_rotation_vector(steps * shift)
        w, _, _, z = quaternion.normalise(
            quaternion.multiply(orientations, ahead, quaternion.inverse(truth))
        ).T
        angles = 2 * np.arccos(np.minimum([np.abs(w), np.hypot(w, z)], 1))
        errors.append(np.degrees(np.sqrt(np.mean(angles**2, axis=1))))
    return np.array(errors)


def read_truth(path: Path) -> tuple[Array, NDArray[np.bool_]]:
    """A trial's optical orientations, and whether the sensor moves at each."""
    reference = np.load(path.with_name(path.name.replace(".csv.gz", ".truth.npz")))
    return reference["quat"].astype(float), reference["moving"]


def trial_errors(path: Path, names: tuple[str, ...] = tuple(FILTERS)) -> Array:
    """By filter, time shift and measure, over the samples in which the sensor moves."""
    samples = read_trial(path)
    truth, moving = read_truth(path)
    use = moving & np.isfinite(truth).all(axis=1)
    steps = samples[use, GYRO] * samples[0, SECONDS]
    return np.array([shifted_errors(FILTERS[name](samples)[use], steps, truth[use]) for name in names])


def at_best_shifts(errors: Array) -> Array:
    """By trial, filter and measure. Each filter gets its one best shift, so clocks decide nothing."""
    best = errors.mean(axis=0)[:, :, 1].argmin(axis=1)
    return errors[:, np.arange(len(best)), best]
