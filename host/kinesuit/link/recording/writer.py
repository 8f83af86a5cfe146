"""Writes raw recordings: all at once, or as the samples come."""

import gzip
import heapq
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from kinesuit.errors import KinesuitError
from kinesuit.formats.files import replacing
from kinesuit.formats.growing import GrowingFile, in_pieces
from kinesuit.link.events import RawSample
from kinesuit.link.recording import COLUMNS, MAX_GAP_SECONDS, MAX_ROWS, ROWS_A_PIECE

_LATEST_ARRIVAL_SECONDS = 1.0
_PIECE_SECONDS = 0.5


def write_recording(path: Path, samples: Iterable[RawSample], magnetometer: bool) -> None:
    with replacing(path) as scratch, scratch.open("wb") as file:
        for number, piece in enumerate(in_pieces(samples, ROWS_A_PIECE)):
            file.write(_encoded(path, piece, magnetometer, header=not number))


def grow_recording(
    path: Path, samples: Iterable[RawSample], companions: Sequence[Path] = ()
) -> Iterator[float]:
    """Yields the seconds that are on the disk, as they grow. It stops short of what the reader refuses."""
    with GrowingFile(path, companions=companions) as file:
        for piece in in_pieces(_within_limits(samples), ROWS_A_PIECE, _PIECE_SECONDS):
            file.append(_encoded(path, piece, magnetometer=True, header=not file.size))
            yield piece[-1].time


def in_time_order(samples: Iterable[RawSample]) -> Iterator[RawSample]:
    """Each chip's queue is emptied in turn, and radios are late by different amounts."""
    waiting: list[tuple[float, int, RawSample]] = []
    written = float("-inf")
    try:
        for arrival, sample in enumerate(samples):
            if sample.time >= written:
                heapq.heappush(waiting, (sample.time, arrival, sample))
            while waiting[0][0] < sample.time - _LATEST_ARRIVAL_SECONDS:
                written, _, oldest = heapq.heappop(waiting)
                yield oldest
    except (Exception, KeyboardInterrupt):
        yield from (sample for _, _, sample in sorted(waiting))
        raise
    yield from (sample for _, _, sample in sorted(waiting))


def _within_limits(samples: Iterable[RawSample]) -> Iterator[RawSample]:
    latest = None
    for line, sample in enumerate(samples, 2):
        if line > MAX_ROWS:
            raise KinesuitError(f"The recording has reached the limit of {MAX_ROWS:,} lines.")
        if latest is not None and sample.time - latest >= MAX_GAP_SECONDS:
            raise KinesuitError(f"No sample came for {MAX_GAP_SECONDS} s, which ends a recording.")
        latest = sample.time
        yield sample


def _encoded(path: Path, samples: Sequence[RawSample], magnetometer: bool, header: bool) -> bytes:
    """A gzip file may be any number of whole ones end to end, so one that is cut between them is sound."""
    columns = COLUMNS if magnetometer else COLUMNS[:8]
    lines = [",".join(columns)] * header
    for time, sensor, gyro, accel, field in samples:
        readings = [f"{value:.6g}" for value in (*gyro, *accel, *(field or ()))]
        lines.append(",".join([f"{time:.6f}", sensor, *readings, "", "", ""][: len(columns)]))
    text = ("\n".join(lines) + "\n").encode()
    return gzip.compress(text, 6, mtime=0) if path.suffix.lower() == ".gz" else text
