"""A six-minute take and an hour's: how the time and memory of each command grow with ten times the job.

`value` is the largest of those factors. Each command is a process of its own.
"""

import itertools
import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from kinesuit.link.events import RawSample
from kinesuit.link.recording import Recording
from kinesuit.link.recording.writer import write_recording
from kinesuit.motion.body import guided_movement
from kinesuit.sim.wearer import Imus, VirtualSuit

_RATE = 60
_LENGTHS = (360, 3600)  # seconds
_COMMANDS = {
    "record": "record --source raw.csv --firmware hub --out take.bvh",
    "export angles": "export take.bvh --what angles --out angles.csv",
    "export positions": "export take.bvh --what positions --out positions.csv",
}


def _looped(lap: Recording, seconds: int) -> Iterator[RawSample]:
    """Made as it is written, since a child process starts out with this one's peak of memory."""
    for step, samples in zip(range(seconds * _RATE), itertools.cycle(lap.instants())):
        yield from (RawSample(step / _RATE, *sample[1:]) for sample in samples)


def _cost(command: str, folder: str) -> tuple[float, float]:
    """Processor seconds, and peak megabytes."""
    words = [sys.executable, "-m", "kinesuit", *command.split()]
    process = subprocess.Popen(words, cwd=folder, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise RuntimeError(f"kinesuit {command} failed")
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024


def measure() -> dict[str, object]:
    lap = VirtualSuit(imus=Imus(rate=_RATE)).record(guided_movement())
    costs = []
    for seconds in _LENGTHS:
        with tempfile.TemporaryDirectory() as folder:
            write_recording(Path(folder, "raw.csv"), _looped(lap, seconds), magnetometer=True)
            costs.append([_cost(command, folder) for command in _COMMANDS.values()])
    short, long = np.array(costs)
    figures = {
        name: {"seconds": [a[0], b[0]], "megabytes": [a[1], b[1]]}
        for name, a, b in zip(_COMMANDS, short.round(1).tolist(), long.round(1).tolist(), strict=True)
    }
    return {"value": round(float((long / short).max()), 1), "unit": "times", **figures}
