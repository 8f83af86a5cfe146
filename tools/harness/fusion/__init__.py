"""Runs the fusion filter alone, in either language, on an array of samples."""

import shutil
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike, NDArray

from kinesuit.bundled_files import NODE
from kinesuit.errors import KinesuitError
from kinesuit.link.firmware.toolchain import Target, build
from kinesuit.motion.quaternion import Array

HERE = Path(__file__).parent

# The columns of a sample, as in sample.hpp. A field of NaN is absent.
SECONDS, GYRO, ACCEL, FIELD, CLIPPED = 0, slice(1, 4), slice(4, 7), slice(7, 10), 10


@dataclass
class Results:
    orientation: Array
    bias: Array
    at_rest: NDArray[np.bool_]
    disturbed: NDArray[np.bool_]


def samples_of(seconds: ArrayLike, gyro: Array, accel: Array, field: ArrayLike = np.nan) -> Array:
    samples = np.zeros((len(gyro), CLIPPED + 1))
    samples[:, SECONDS], samples[:, GYRO], samples[:, ACCEL], samples[:, FIELD] = seconds, gyro, accel, field
    return samples


def read_trial(path: Path) -> Array:
    """The samples of a raw recording from one nine-axis sensor at a steady rate."""
    raw = np.loadtxt(path, delimiter=",", skiprows=1, usecols=(0, *range(2, 11)))
    return samples_of(np.diff(raw[:, 0]).mean(), raw[:, GYRO], raw[:, ACCEL], raw[:, FIELD])


def hub_command(target: Target, program: str = "run.cpp") -> list[str]:
    return build(target, [HERE / program])


def node_command(program: str = "run.py") -> list[str]:
    if not shutil.which("micropython"):
        raise KinesuitError("micropython is not installed")
    return ["micropython", str(HERE / program), str(NODE)]


def execute(command: list[str], samples: Array) -> Array:
    """Each program reads samples.bin and writes results.bin in its working folder, both as single floats."""
    with tempfile.TemporaryDirectory() as folder:
        samples.astype("<f4").tofile(Path(folder, "samples.bin"))
        subprocess.run(command, cwd=folder, check=True, stdin=subprocess.DEVNULL)
        return np.fromfile(Path(folder, "results.bin"), "<f4").astype(float)


def fuse(command: list[str], samples: Array) -> Results:
    rows = execute(command, samples).reshape(len(samples), -1)
    return Results(rows[:, :4], rows[:, 4:7], rows[:, 7] > 0, rows[:, 8] > 0)
