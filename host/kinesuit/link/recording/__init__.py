"""Raw recordings: samples in memory, and in `.csv` and `.csv.gz` files."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np
from numpy.typing import NDArray

from kinesuit.link.events import RawSample

COLUMNS = ("t", "sensor", "gx", "gy", "gz", "ax", "ay", "az", "mx", "my", "mz")
HEADER = f"{','.join(COLUMNS[:8])}[,mx,my,mz]"
ROWS_A_PIECE = 4096
MAX_ROWS = 20_000_000
MAX_GAP_SECONDS = 1800  # a longer step cannot be told from one backwards on the wire's wrapping clock


@dataclass(frozen=True)
class SampleFeed:
    sensors: Sequence[str]
    start: float
    instants: Iterable[Sequence[RawSample]]
    """The samples, grouped by their time, in order."""


@dataclass(frozen=True, eq=False)
class Recording:
    """One row a sample, in time order."""

    sensors: tuple[str, ...]
    times: NDArray[np.float64]
    sensor_indices: NDArray[np.intp]
    """Into `sensors`."""
    readings: NDArray[np.float64]
    """(rows, 9): gyro in rad/s, acceleration in m/s², and field in µT, which is NaN where there is none."""

    def __len__(self) -> int:
        return len(self.times)

    def where(self, rows: NDArray[np.bool_]) -> Self:
        return type(self)(self.sensors, self.times[rows], self.sensor_indices[rows], self.readings[rows])

    def samples(self) -> Iterator[RawSample]:
        for start in range(0, len(self), ROWS_A_PIECE):
            part = slice(start, start + ROWS_A_PIECE)
            columns = (
                self.times[part].tolist(),
                self.sensor_indices[part].tolist(),
                self.readings[part].tolist(),
            )
            for time, index, (gx, gy, gz, ax, ay, az, mx, my, mz) in zip(*columns, strict=True):
                field = (mx, my, mz) if mx == mx else None
                yield RawSample(time, self.sensors[index], (gx, gy, gz), (ax, ay, az), field)

    def instants(self) -> Iterator[list[RawSample]]:
        return instants_of(self.samples())

    def feed(self) -> SampleFeed:
        return SampleFeed(self.sensors, float(self.times[0]), self.instants())


def instants_of(samples: Iterable[RawSample]) -> Iterator[list[RawSample]]:
    """The samples grouped by time, with no sensor twice in a group."""
    group: dict[str, RawSample] = {}
    group_time = 0.0
    for sample in samples:
        if group and (sample.time != group_time or sample.sensor in group):
            yield list(group.values())
            group = {}
        group[sample.sensor], group_time = sample, sample.time
    if group:
        yield list(group.values())


def joined(pieces: Sequence[Recording]) -> Recording:
    """The last piece names every sensor of the others, in the same order."""
    columns = zip(*((p.times, p.sensor_indices, p.readings) for p in pieces), strict=True)
    return Recording(pieces[-1].sensors, *map(np.concatenate, columns))


def recording_name(path: Path) -> str:
    """The file's name without `.csv` or `.csv.gz`, or a folder's whole name."""
    if path.is_dir():
        return path.resolve().name
    return Path(path.stem).stem if path.name.lower().endswith(".csv.gz") else path.stem
