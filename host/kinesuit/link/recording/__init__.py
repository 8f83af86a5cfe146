"""Raw recordings: samples in memory, and in `.csv` and `.csv.gz` files."""

import csv
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np
from numpy.typing import NDArray

from kinesuit.formats.files import replacing
from kinesuit.formats.spreadsheet import open_text
from kinesuit.link.events import RawSample

COLUMNS = ("t", "sensor", "gx", "gy", "gz", "ax", "ay", "az", "mx", "my", "mz")
_ROWS_AT_A_TIME = 4096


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
        for start in range(0, len(self), _ROWS_AT_A_TIME):
            part = slice(start, start + _ROWS_AT_A_TIME)
            columns = (
                self.times[part].tolist(),
                self.sensor_indices[part].tolist(),
                self.readings[part].tolist(),
            )
            for time, index, (gx, gy, gz, ax, ay, az, mx, my, mz) in zip(*columns, strict=True):
                field = (mx, my, mz) if mx == mx else None
                yield RawSample(time, self.sensors[index], (gx, gy, gz), (ax, ay, az), field)

    def instants(self) -> Iterator[list[RawSample]]:
        """The samples grouped by time, with no sensor twice in a group."""
        group: dict[str, RawSample] = {}
        group_time = 0.0
        for sample in self.samples():
            if group and (sample.time != group_time or sample.sensor in group):
                yield list(group.values())
                group = {}
            group[sample.sensor], group_time = sample, sample.time
        if group:
            yield list(group.values())

    def feed(self) -> SampleFeed:
        return SampleFeed(self.sensors, float(self.times[0]), self.instants())


def recording_name(path: Path) -> str:
    """The file's name without `.csv` or `.csv.gz`."""
    return Path(path.stem).stem if path.name.lower().endswith(".csv.gz") else path.stem


def write_recording(path: Path, samples: Iterable[RawSample], magnetometer: bool) -> None:
    columns = COLUMNS if magnetometer else COLUMNS[:8]
    with replacing(path) as scratch, open_text(scratch, "wt") as file:
        writer = csv.writer(file, lineterminator="\n")
        writer.writerow(columns)
        for time, sensor, gyro, accel, field in samples:
            readings = [f"{value:.6g}" for value in (*gyro, *accel, *(field or ()))]
            writer.writerow([f"{time:.6f}", sensor, *readings, "", "", ""][: len(columns)])
