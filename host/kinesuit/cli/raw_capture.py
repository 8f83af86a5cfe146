"""Saving a source's raw samples as a recording."""

import heapq
import itertools
from collections.abc import Iterable, Iterator
from functools import cache, partial
from pathlib import Path

from kinesuit.cli.terminal.following import follow_sensors
from kinesuit.errors import KinesuitError
from kinesuit.fitting.stored_calibration import corrected, read_calibration
from kinesuit.link.events import RawSample
from kinesuit.link.recording import write_recording
from kinesuit.sources.choice import Kind, SourceChoice

_LATEST_ARRIVAL_SECONDS = 1.0


def capture(source: SourceChoice, path: Path, seconds: float | None) -> None:
    """A board's stored calibration is applied, since `replay` starts a firmware that has none."""
    with source.open_link(raw=True) as link:
        events = follow_sensors(link, f"{source.label}. Start by standing still for three seconds", seconds)
        samples: Iterator[RawSample] = (event for event in events if isinstance(event, RawSample))
        if source.kind is Kind.BOARD:
            calibration_of = cache(partial(read_calibration, link))
            samples = (corrected(sample, calibration_of(sample.sensor)) for sample in samples)
        samples = in_time_order(samples)
        if not (first := next(samples, None)):
            raise KinesuitError(f"No raw sample arrived, so {path.name} was not written.")
        from_zero = (s._replace(time=s.time - first.time) for s in itertools.chain([first], samples))
        write_recording(path, from_zero, magnetometer=True)


def in_time_order(samples: Iterable[RawSample]) -> Iterator[RawSample]:
    """Each chip's queue is emptied in turn, and radios are late by different amounts."""
    waiting: list[tuple[float, int, RawSample]] = []
    written = float("-inf")
    for arrival, sample in enumerate(samples):
        if sample.time >= written:
            heapq.heappush(waiting, (sample.time, arrival, sample))
        while waiting[0][0] < sample.time - _LATEST_ARRIVAL_SECONDS:
            written, _, oldest = heapq.heappop(waiting)
            yield oldest
    yield from (sample for _, _, sample in sorted(waiting))
