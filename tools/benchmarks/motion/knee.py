"""Knee flexion on a real walk against Vicon, as recorded, remounted, and with less to go on.

`value` is the RMS error in degrees, as recorded. Both systems take the knee's angle while standing as zero.
"""

import time

from harness import data
from harness.body import follow
from harness.body.walk import knee_errors, remounted, without_magnetometer
from kinesuit.link.firmware.replay import replay
from kinesuit.link.recording.reader import read_recording
from kinesuit.motion.body import BodyModel, calibrate_recording


def measure() -> dict[str, object]:
    walk = read_recording(data("body/walk.csv.gz"))
    blind = without_magnetometer(remounted(walk, 1))
    figures = {
        "as recorded": knee_errors(walk),
        "remounted": knee_errors(remounted(walk, 0)),
        "remounted, no magnetometer": knee_errors(blind),
        "remounted, no magnetometer, orientations alone": knee_errors(blind, raw=False),
    }
    return {"value": figures["as recorded"]["rms"], "unit": "degrees", **figures, "ms_a_pose": _cost()}


def _cost() -> float:
    """The processor time for one pose from ten sensors."""
    events = replay(read_recording(data("body/suit-10.csv.gz")))
    body = BodyModel(calibration=calibrate_recording(events))
    start = time.process_time()
    times, _ = follow(body, events)
    return round(1000 * (time.process_time() - start) / len(times), 3)
