"""Orientations a second, from the hub's bytes to named events: ten sensors, checksums and health included."""

import gc
import timeit
from typing import Any

from harness.workloads import count_orientations, ten_sensor_stream


def measure() -> dict[str, Any]:
    stream = ten_sensor_stream()
    count = count_orientations(stream)
    times = sorted(timeit.repeat(lambda: count_orientations(stream), gc.enable, number=1, repeat=31))
    return {"value": count / times[15], "unit": "orientations a second", "bytes_each": len(stream) / count}
