"""A recording's events as arrays on one steady clock."""

from array import array
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from kinesuit.link.events import Event, Health, Orientations, RawSample
from kinesuit.link.segments import Segment
from kinesuit.motion import quaternion
from kinesuit.motion.body import troubles
from kinesuit.motion.body.parts import SEGMENT_NAMED
from kinesuit.motion.quaternion import Array, Z

STEP = 0.04
"""Seconds between frames."""

_LONGEST_GAP = 0.25
_UNNOTICED_SECONDS = 1.0
"""How long a chip may be broken before the firmware says so."""
_LONGEST_SECONDS = 4 * 3600


@dataclass(frozen=True, eq=False)
class Trace:
    orientations: Array
    present: NDArray[np.bool_]
    accelerations: Array | None
    """East and north in the sensor's own world, and up with gravity: the mean over each frame."""
    compass: bool
    """Whether a magnetometer steers its heading."""
    spells: NDArray[np.intp]
    """A number for each frame, which goes up whenever the sensor loses its heading."""

    def during(self, frame: int) -> "Trace":
        """Present only while it has the heading that it has in this frame."""
        return replace(self, present=self.present & (self.spells == self.spells[frame]))


def ups(trace: Trace, frames: slice = slice(None)) -> Array:
    """The vertical, in the sensor's axes."""
    return quaternion.rotate(quaternion.inverse(trace.orientations[frames]), Z)


def read_traces(events: Iterable[Event]) -> tuple[Array, dict[Segment, Trace]]:
    """The frames' times, and a trace for each sensor that is on the body."""
    orientations: defaultdict[str, array[float]] = defaultdict(lambda: array("d"))
    accelerations: defaultdict[str, array[float]] = defaultdict(lambda: array("d"))
    healths: defaultdict[str, list[Health]] = defaultdict(list)
    for event in events:
        if isinstance(event, Orientations):
            for sensor, orientation in event.quaternions.items():
                orientations[sensor].extend((event.time, *orientation))
        elif isinstance(event, RawSample):
            accelerations[event.sensor].extend((event.time, *event.accel))
        elif isinstance(event, Health):
            healths[event.sensor].append(event)
    tables = {name: np.array(numbers).reshape(-1, 5) for name, numbers in orientations.items()}
    worn = {segment: tables[name] for name, segment in SEGMENT_NAMED.items() if name in tables}
    if not worn:
        return np.empty(0), {}
    start = min(rows[0, 0] for rows in worn.values())
    end = min(max(rows[-1, 0] for rows in worn.values()), start + _LONGEST_SECONDS)
    times = np.arange(start, max(end, start) + STEP / 2, STEP)
    return times, {s: _trace(times, rows, accelerations[s], healths[s]) for s, rows in worn.items()}


def _trace(times: Array, rows: Array, raw: Sequence[float], healths: list[Health]) -> Trace:
    stamps, orientations = rows[:, 0], rows[:, 1:]
    flips = (orientations[1:] * orientations[:-1]).sum(1) < 0
    orientations[1:] *= np.cumprod(np.where(flips, -1, 1))[:, None]
    nearest = np.interp(times, stamps, np.arange(len(stamps))).round().astype(int)
    accelerations = None
    samples = np.array(raw).reshape(-1, 4)
    samples = samples[np.isfinite(samples).all(1)]
    if len(samples) > len(rows) / 2:
        turned = quaternion.normalise(_resample(samples[:, 0], stamps, orientations))
        world = quaternion.rotate(turned, samples[:, 1:])
        # Averaging through the integral keeps a heel strike's impulse, which picking samples would not.
        gains = (world[1:] + world[:-1]) / 2 * np.diff(samples[:, :1], axis=0)
        speed = np.cumsum(np.vstack([np.zeros(3), gains]), axis=0)
        edges = np.r_[times, times[-1] + STEP] - STEP / 2
        accelerations = np.diff(_resample(edges, samples[:, 0], speed), axis=0) / STEP
    sound, spells = _soundness(times, healths)
    # While it is broken it is taken to keep still, so that it does not spoil the others' still pose.
    latest = np.maximum.accumulate(np.arange(len(times)) * sound)
    return Trace(
        quaternion.normalise(_resample(times, stamps, orientations))[latest],
        sound & (np.abs(stamps[nearest] - times) < _LONGEST_GAP),
        accelerations,
        any(h.magnetometer for h in healths) and not any("field_unfit" in h.faults for h in healths),
        spells,
    )


def _soundness(times: Array, healths: list[Health]) -> tuple[NDArray[np.bool_], NDArray[np.intp]]:
    sound, spells = np.ones(len(times), bool), np.zeros(len(times), np.intp)
    for health, until in zip(healths, [*(health.time for health in healths[1:]), np.inf], strict=False):
        if health.faults & troubles.BROKEN:
            sound[slice(*np.searchsorted(times, [health.time - _UNNOTICED_SECONDS, until]))] = False
        if health.faults & (troubles.BROKEN | troubles.JOLTED):
            spells[np.searchsorted(times, health.time - STEP) :] += 1
    return sound, spells


def _resample(times: Array, stamps: Array, values: Array) -> Array:
    return np.stack([np.interp(times, stamps, column) for column in values.T], axis=1)
