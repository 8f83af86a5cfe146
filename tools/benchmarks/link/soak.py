"""Sixteen sensors at 200 Hz for a simulated hour, across the clock's wrap, from the hub to the body's pose.

`value` is how many orientations were lost. Memory is the host's peak, a tenth of the way in and at the end;
the firmware has no heap.
"""

import resource
from collections.abc import Iterator

import numpy as np

from kinesuit.link.events import Event, Orientations, RawSample
from kinesuit.link.firmware.replay import replay, run_feed
from kinesuit.link.recording import SampleFeed
from kinesuit.link.segments import Segment
from kinesuit.motion.body import BodyModel, calibrate_recording, guided_movement
from kinesuit.sim.wearer import Imus, VirtualSuit

_RATE = 200
_SECONDS = 3600
_START = 2**32 / 1e6 - _SECONDS / 2
_SPARE = "sensor_15"


def _peak_megabytes() -> float:
    return round(resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024, 1)


def measure() -> dict[str, object]:
    loop = VirtualSuit(list(Segment), Imus(rate=_RATE)).record(guided_movement())
    body = BodyModel(calibration=calibrate_recording(replay(loop, raw=True)))
    lap = [[*samples, samples[0]._replace(sensor=_SPARE)] for samples in loop.instants()]
    sent = _SECONDS * _RATE
    frames = received = not_finite = 0
    worst_clock_error = early_megabytes = 0.0

    def instants() -> Iterator[list[RawSample]]:
        for step in range(sent):
            yield [RawSample(_START + step / _RATE, *sample[1:]) for sample in lap[step % len(lap)]]

    def take(events: list[Event]) -> None:
        nonlocal frames, received, not_finite, worst_clock_error, early_megabytes
        received += sum(len(event.quaternions) for event in events if isinstance(event, Orientations))
        for pose in body.follow(events):
            worst_clock_error = max(worst_clock_error, abs(pose.time - _START - frames / _RATE))
            not_finite += not np.isfinite(pose.rotations.sum() + pose.position.sum())
            frames += 1
            if frames == sent // 10:
                early_megabytes = _peak_megabytes()

    run_feed(SampleFeed([*loop.sensors, _SPARE], _START, instants()), "hub", {}, take)
    return {
        "value": sent * len(lap[0]) - received,
        "unit": "orientations lost",
        "orientations": received,
        "poses_not_finite": not_finite,
        "worst_clock_error_us": round(worst_clock_error * 1e6, 1),
        "megabytes": [early_megabytes, _peak_megabytes()],
    }
