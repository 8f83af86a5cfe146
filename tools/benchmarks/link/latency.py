"""From a sample being due at the IMU to its pose being ready to draw: ten sensors at 200 Hz, in real time.

The native hub stands behind a pseudo-terminal, whose port is opened as any `--source` is. So the path is a
player's: firmware, pyserial, the link's thread, merging, and the body model, calibrated live. The samples
reach the hub through the same terminal, which a real suit would not need. Poses count once it is calibrated.
"""

import os
import tempfile
import threading
import time
from typing import Any, BinaryIO
from unittest import mock

import numpy as np

from kinesuit.link.firmware import program
from kinesuit.link.firmware.pseudo_terminal import serial_port_of
from kinesuit.link.recording import Recording
from kinesuit.link.wire import messages as m
from kinesuit.link.wire.clock import to_device_time
from kinesuit.link.wire.framing import Encoder
from kinesuit.motion.body import guided_movement
from kinesuit.motion.making.sequence import glide, join
from kinesuit.sim.wearer import Imus, VirtualSuit
from kinesuit.sources.choice import SourceChoice
from kinesuit.sources.source import MotionSource

_POLL_SECONDS = 0.0005
_LAST_POSE_SECONDS = 0.5


class _Chips(threading.Thread):
    """Stands in for the hub's sensors, and notes when each instant was due."""

    def __init__(self, recording: Recording, port: BinaryIO) -> None:
        super().__init__(daemon=True)
        self.due: list[float] = []
        self._port = port
        encoder, numbers = Encoder(), {name: number for number, name in enumerate(recording.sensors)}
        places = [
            m.Configure(0, m.Setting.SEGMENT, n, m.Segment[name.upper()]) for name, n in numbers.items()
        ]
        port.write(encoder.encode([m.Inject(0, 0), *places]))
        self._frames = []
        for instant in recording.instants():
            now_us = to_device_time(instant[0].time)
            samples = [
                m.Sample(
                    numbers[s.sensor], s.field is not None, now_us, s.gyro, s.accel, s.field or (0, 0, 0)
                )
                for s in instant
            ]
            self._frames.append((instant[0].time, encoder.encode([*samples, m.Advance(now_us)])))

    def run(self) -> None:
        origin = time.perf_counter()
        for seconds, frames in self._frames:
            self.due.append(origin + seconds)
            time.sleep(max(self.due[-1] - time.perf_counter(), 0))
            self._port.write(frames)
        time.sleep(_LAST_POSE_SECONDS)


def _ready_times(source: MotionSource, chips: _Chips) -> list[float]:
    """When each pose of the calibrated wearer could have been drawn."""
    ready: list[float] = []
    chips.start()
    while chips.is_alive():
        update = source.read(0)
        for pose in update.poses:
            pose.joint_positions()
            ready.append(time.perf_counter())
        if update.prompt:
            ready.clear()
        time.sleep(_POLL_SECONDS)
    return ready


def measure() -> dict[str, Any]:
    routine = guided_movement()
    standing = routine.pose_at(0)
    recording = VirtualSuit(imus=Imus(rate=200)).record(
        join([glide(standing, standing, 1), routine, routine])
    )
    with (
        tempfile.TemporaryDirectory() as home,
        mock.patch.dict(os.environ, KINESUIT_HOME=home),
        serial_port_of(program("hub")) as port,
        SourceChoice(port).find().open() as source,
        os.fdopen(os.open(port, os.O_WRONLY | os.O_NOCTTY), "wb", buffering=0) as terminal,
    ):
        ready = _ready_times(source, chips := _Chips(recording, terminal))
    # A merged pose is on the host's clock, so poses are matched with instants by counting from the last.
    delays = 1000 * (np.array(ready) - chips.due[len(chips.due) - len(ready) :])
    if not ready or delays.min() <= 0:
        raise RuntimeError("Poses were lost, or the wearer was never calibrated.")
    median, p95, worst = np.percentile(delays, [50, 95, 100])
    return {"value": p95, "unit": "ms", "median": median, "worst": worst, "poses": len(delays)}
