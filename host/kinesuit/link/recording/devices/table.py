"""One of a device's files. Its header is read at once, and its rows only if they are wanted."""

import re
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from functools import cached_property
from itertools import islice, takewhile

import numpy as np
from numpy.typing import NDArray

from kinesuit.errors import KinesuitError
from kinesuit.formats.spreadsheet import NoHeaderError, Table
from kinesuit.link.recording.devices import clocks
from kinesuit.link.recording.devices.cells import TIME_OF_DAY, Array, has_numbers, number_in, read_columns
from kinesuit.link.recording.devices.files import ExportedFile
from kinesuit.link.recording.devices.header import (
    ClockColumn,
    Columns,
    TableLayout,
    headings_of,
    layouts,
    rate_header,
)
from kinesuit.link.recording.devices.makers import COUNTS, SECONDS, UNITS, Quantity
from kinesuit.link.recording.lines import Tell

_FIRST_ROWS = 60
_LARGEST_READING, _LARGEST_STAMP = 1e9, 1e20
_NEVER_ZERO = (Quantity.ACCEL, Quantity.RAW_ACCEL, Quantity.SPEED_STEP, Quantity.GRAVITY, Quantity.FIELD)
"""Apps write zeros for a sensor that has not yet reported."""


@dataclass(frozen=True)
class Readings:
    """One quantity, in seconds and our units."""

    times: Array
    values: Array


class DeviceTable:
    def __init__(self, file: ExportedFile, tell: Tell) -> None:
        """Raises NoHeaderError if no maker writes such a file."""
        self.file, self._tell = file, tell
        with self._opened(lambda _: None) as table:
            first = [cells for _, cells in islice(table.rows, _FIRST_ROWS)]
        self._title = "\n".join(line.strip() for line in table.title)
        self._first = [cells for cells in first if has_numbers(cells)]
        self.headings = headings_of(table.headings, list(takewhile(lambda row: not has_numbers(row), first)))
        possible = [one for one in layouts(self.headings, file.stem) if one.clocks or self._is_marked(one)]
        if not possible:
            raise NoHeaderError("its columns have no times, or no units that are known.")
        self.layout = max(possible, key=self._likelihood)

    @property
    def tag(self) -> str:
        """The name that the user gave the sensor."""
        return self._in_title(self.layout.maker.tag)

    @property
    def is_dated(self) -> bool:
        matches = (self._time_of_day(column) for column in self.layout.clocks)
        return any(match and match["year"] for match in matches)

    def readings(self, device: str, quantity: Quantity) -> Readings | None:
        """None if its columns are empty, as they are for a sensor that was off."""
        columns = self.layout.channels[device, quantity]
        values = self._values(columns)
        present = np.asarray(np.isfinite(values).all(1))
        if broken := np.count_nonzero(~present & np.isfinite(values).any(1)):
            self._tell(f"{broken:,} of its readings lack an axis, and are left out.")
        if quantity in _NEVER_ZERO:
            present &= values.any(1)
        if present.sum() < 2 or not values[present].any():
            return None
        stamps = self._stamps(columns, present)
        present &= np.isfinite(stamps)
        lines, holds = self._numbers[-1][present], self.layout.maker.holds
        times, values = clocks.taken_at(lines, stamps[present], values[present], holds, self._tell)
        return Readings(times, values) if len(times) > 1 else None

    @contextmanager
    def _opened(self, tell: Tell) -> Iterator[Table]:
        with closing(self.file.lines(tell)) as lines:
            yield Table(lines, rate_header, "a device's own headings")

    def _in_title(self, pattern: str) -> str:
        match = re.search(pattern, self._title, re.IGNORECASE | re.MULTILINE) if pattern else None
        return match[match.lastindex or 0] if match else ""

    def _is_marked(self, layout: TableLayout) -> bool:
        return bool(self._in_title(layout.maker.mark))

    def _likelihood(self, layout: TableLayout) -> tuple[bool, bool, int]:
        """Xsens and the DOT share headings but not units. With no title, their clocks tell them apart."""
        ticks = False
        for column in layout.clocks:
            first = np.array([number_in(cell) for cell in self._first_cells(column)], float)
            ticks |= column.unit != COUNTS and clocks.is_sampling(self._seconds(column, first))
        return self._is_marked(layout), ticks, len(layout.channels)

    def _first_cells(self, column: ClockColumn) -> list[str]:
        cells = (row[column.index].strip() for row in self._first if column.index < len(row))
        return [cell for cell in cells if has_numbers([cell])]

    def _time_of_day(self, column: ClockColumn) -> re.Match[str] | None:
        return TIME_OF_DAY.fullmatch("".join(self._first_cells(column)[:1]))

    def _seconds(self, column: ClockColumn, ticks: Array) -> Array:
        """Or counts, if that is its unit."""
        ticks = ticks.clip(-_LARGEST_STAMP, _LARGEST_STAMP)
        if self._time_of_day(column):
            return clocks.past_midnight(ticks)
        return clocks.unwrapped(ticks, column.clock.wraps) * SECONDS.get(column.unit, 1)

    @cached_property
    def _numbers(self) -> dict[int, Array]:
        """By column, with the lines' numbers at -1."""
        indices = {index for columns in self.layout.channels.values() for index in columns.indices}
        # A spare clock in a form that is not known is no reason to refuse the file.
        indices |= {c.index for c in self.layout.clocks if self._first_cells(c)}
        with self._opened(self._tell) as table:
            rows = read_columns(table, sorted(indices), self._tell)
        return dict(zip([-1, *sorted(indices)], rows.T, strict=True))

    def _values(self, columns: Columns) -> Array:
        values = np.column_stack([self._numbers[index] for index in columns.indices])
        values[~(np.abs(values) < _LARGEST_READING)] = np.nan
        return np.asarray(values * [UNITS[columns.channel.quantity][unit] for unit in columns.units])

    def _stamps(self, columns: Columns, present: NDArray[np.bool_]) -> Array:
        """In seconds, by the best clock that makes sense, and NaN in rows that have none."""
        filled = [column for column in self.layout.clocks_for(columns) if column.index in self._numbers]
        for column in filled:
            stamps = self._numbers[column.index].copy()
            stamped = np.isfinite(stamps)
            stamps[stamped] = self._seconds(column, stamps[stamped])
            if column.unit == COUNTS:
                stamps /= self._rate(stamps)
            if (stamped & present).sum() > present.sum() / 2 and clocks.is_sampling(
                stamps[stamped & present]
            ):
                return stamps
        if not filled and self.layout.maker.rate:
            counts = np.arange(len(present), dtype=float)
            if clocks.is_sampling(stamps := counts / self._rate(counts)):
                return stamps
        raise KinesuitError(
            "its times are missing or rounded, or it has under 4 samples a second. Record faster, and give "
            "the file as it was exported."
        )

    def _rate(self, counts: Array) -> float:
        maker = self.layout.maker
        if stated := number_in(self._in_title(maker.rate) or "0"):
            return stated
        readings = {quantity: self._values(found) for (_, quantity), found in self.layout.channels.items()}
        return clocks.rate_from_motion(counts, readings, maker.rates)
