"""Cortex-M7 instructions for one nine-axis sample of fusion, counted under emulation on a real recording."""

from harness import data
from harness.fusion import execute, hub_command, read_trial


def measure() -> dict[str, object]:
    samples = read_trial(data("orientation/21_undisturbed_fast_combined.csv.gz"))
    mean, largest, state = execute(hub_command("m7", "count.cpp"), samples)
    return {
        "value": round(mean, 1),
        "unit": "instructions a sample",
        "target": 400,
        "costliest_sample": int(largest),
        "state_bytes": int(state),
        "samples": len(samples),
    }
