"""A six-minute take and an hour's: how the time and memory of each command grow with ten times the job.

`value` is the largest of those factors. Each command is a process of its own.
"""

import tempfile
from pathlib import Path

import numpy as np

from harness.long_takes import LENGTHS, cost, write_long_recording

_COMMANDS = {
    "record": "record --source raw.csv --firmware hub --out take.bvh",
    "export angles": "export take.bvh --what angles --out angles.csv",
    "export positions": "export take.bvh --what positions --out positions.csv",
}


def measure() -> dict[str, object]:
    costs = []
    for seconds in LENGTHS:
        with tempfile.TemporaryDirectory() as folder:
            write_long_recording(Path(folder, "raw.csv"), seconds)
            costs.append([cost(command, folder) for command in _COMMANDS.values()])
    short, long = np.array(costs)
    figures = {
        name: {"seconds": [a[0], b[0]], "megabytes": [a[1], b[1]]}
        for name, a, b in zip(_COMMANDS, short.round(1).tolist(), long.round(1).tolist(), strict=True)
    }
    return {"value": round(float((long / short).max()), 1), "unit": "times", **figures}
