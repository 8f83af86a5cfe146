"""From a sample being due at the IMU to its pose being ready to draw: ten sensors at 200 Hz, in real time.

The path is pyserial, a pseudo-terminal, the native hub, the same way back, the link's thread, and the body
model. It includes encoding and sending the samples, which a real suit would not need.
"""

import time
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from harness.pseudo_terminal import serial_port_of
from kinesuit.link.events import RawSample
from kinesuit.link.firmware import program
from kinesuit.link.firmware.replay import replay
from kinesuit.link.recording import SampleFeed
from kinesuit.link.recording.injection import FedLink
from kinesuit.link.transports import SerialPort
from kinesuit.motion.body import calibrate_recording, guided_movement
from kinesuit.sim.wearer import Imus, VirtualSuit
from kinesuit.sources.suit import Suit

_POLL_SECONDS = 0.0005


def measure() -> dict[str, Any]:
    recording = VirtualSuit(imus=Imus(rate=200)).record(guided_movement())
    calibration = calibrate_recording(replay(recording, raw=True))
    instants = list(recording.instants())
    origin = 0.0

    def timed() -> Iterator[Sequence[RawSample]]:
        nonlocal origin
        origin = time.perf_counter()
        yield from instants

    delays: list[float] = []
    with serial_port_of(program("hub")) as port:
        link = FedLink(SerialPort(port), SampleFeed(recording.sensors, 0, timed()), {})
        with Suit(link, "", calibration=calibration) as suit:
            finished = False
            while not finished:
                update = suit.read(0)
                for pose in update.poses:
                    pose.joint_positions()
                    delays.append((time.perf_counter() - origin - pose.time) * 1000)
                finished = update.finished
                time.sleep(_POLL_SECONDS)
    median, p95, worst = np.percentile(delays, [50, 95, 100])
    return {
        "value": p95,
        "unit": "ms",
        "median": median,
        "worst": worst,
        "poses": len(delays),
        "sent": len(instants),
    }
