"""The node's time for one nine-axis sample at 100 Hz over a plain Madgwick update's, in MicroPython."""

import numpy as np

from harness.fusion import execute, node_command
from harness.fusion.signals import readings, still, tumbling


def measure() -> dict[str, object]:
    """The two take turns for many short rounds, so that other programs slow both alike. Medians count."""
    figures = {}
    for name, path in (("moving", tumbling), ("resting", still)):
        rounds = execute(node_command("race.py"), readings(np.arange(600) / 100, path))
        reading, *filters = rounds.reshape(-1, 3).T
        ours, madgwick = np.array(filters) - np.median(reading)
        figures[name] = {
            "ratio": round(float(np.median(ours / madgwick)), 3),
            "node_us": round(float(np.median(ours)), 1),
            "madgwick_us": round(float(np.median(madgwick)), 1),
        }
    slower = max(figure["ratio"] for figure in figures.values())
    return {"value": slower, "unit": "× Madgwick", "target": 1.0, **figures}
