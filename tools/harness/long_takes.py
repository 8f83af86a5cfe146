"""A simulated recording of ten sensors of any length, and what a command costs on one."""

import itertools
import os
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path

from kinesuit.link.events import RawSample
from kinesuit.link.recording.writer import write_recording
from kinesuit.motion.body import guided_movement
from kinesuit.sim.wearer import Imus, VirtualSuit

RATE = 60
LENGTHS = (360, 3600)  # seconds


def write_long_recording(path: Path, seconds: int) -> None:
    """Made as it is written, since a child process starts out with this one's peak of memory."""
    lap = VirtualSuit(imus=Imus(rate=RATE)).record(guided_movement())
    steps = zip(range(seconds * RATE), itertools.cycle(lap.instants()))
    samples = (RawSample(step / RATE, *sample[1:]) for step, instant in steps for sample in instant)
    write_recording(path, samples, magnetometer=True)


def cost(command: str, folder: str, program: Sequence[str] = ("-m", "kinesuit")) -> tuple[float, float]:
    """Processor seconds, and peak megabytes."""
    words = [sys.executable, *program, *command.split()]
    process = subprocess.Popen(words, cwd=folder, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise RuntimeError(f"kinesuit {command} failed")
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024
