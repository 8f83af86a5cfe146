"""Peak memory of `record` on six minutes and on an hour of ten sensors, to a take and to raw samples.

`value` is the larger of the two for the hour. Each is a process of its own, fed through the hub's firmware.
"""

import tempfile
from pathlib import Path

from harness.long_takes import LENGTHS, RATE, cost, write_long_recording
from kinesuit.link.segments import STANDARD_SEGMENTS

# Raw samples are recorded in real time. Here the firmware is fed as fast as the recorder takes them.
_UNPACED = """
import time
from kinesuit.__main__ import main
from kinesuit.link.recording.injection import FedLink, Injection

def deliver(link, events, deliver=FedLink.deliver):
    while len(link._events) > 2000:
        time.sleep(0.01)
    deliver(link, events)

FedLink.deliver = deliver
Injection.run_in_real_time = lambda injection, stop: injection.run()
main()
"""
_RECORD = "record --source raw.csv --firmware hub"


def measure() -> dict[str, object]:
    takes, samples = [], []
    for seconds in LENGTHS:
        with tempfile.TemporaryDirectory() as folder:
            write_long_recording(Path(folder, "raw.csv"), seconds)
            takes.append(round(cost(f"{_RECORD} --out take.bvh", folder)[1]))
            samples.append(round(cost(f"{_RECORD} --raw again.csv", folder, ["-c", _UNPACED])[1]))
            frames = seconds * RATE
            for name, least in (("take.bvh", frames), ("again.csv", frames * len(STANDARD_SEGMENTS))):
                with Path(folder, name).open("rb") as file:
                    if sum(1 for _ in file) < least:
                        raise RuntimeError(f"{name} lacks some of the recording")
    figures = {"seconds": LENGTHS, "take": takes, "raw": samples}
    return {"value": max(takes[-1], samples[-1]), "unit": "MB", **figures}
