"""Under MicroPython, writes the µs a sample of reading alone, and with the node's filter and Madgwick's."""

# ruff: noqa: PTH123
import gc
import struct
import sys
import time

sys.path.insert(0, sys.argv[1])

from madgwick import Madgwick  # type: ignore[import-not-found]

from core.fusion import Fusion

ROUNDS = 41
SAMPLE_BYTES = struct.calcsize("<11f")


def microseconds_a_sample(runner: "Fusion | Madgwick | None", samples: bytes) -> float:
    """Readings are unpacked one by one, as a driver's are, since the heap's layout sways the times."""
    gc.collect()
    start = time.time_ns()
    for offset in range(0, len(samples), SAMPLE_BYTES):
        row = struct.unpack_from("<10f", samples, offset)
        seconds, gyro, accel, field = row[0], row[1:4], row[4:7], row[7:10]
        if runner:
            runner.update(seconds, gyro, accel, field)
            runner.orientation()
    gc.collect()  # each pays for its own garbage
    return (time.time_ns() - start) / 1000 / (len(samples) / SAMPLE_BYTES)


with open("samples.bin", "rb") as file, open("results.bin", "wb") as results:
    recording = file.read()
    for _ in range(ROUNDS):
        for contestant in (None, Fusion(), Madgwick()):
            results.write(struct.pack("<f", microseconds_a_sample(contestant, recording)))
