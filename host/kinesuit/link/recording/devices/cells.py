"""A table's cells as numbers."""

import math
import re
from array import array
from collections.abc import Iterable, Sequence
from contextlib import suppress
from datetime import UTC, datetime

import numpy as np
from numpy.typing import NDArray

from kinesuit.errors import KinesuitError
from kinesuit.formats.spreadsheet import Table
from kinesuit.link.recording.lines import Tell

Array = NDArray[np.float64]

TIME_OF_DAY = re.compile(
    r"(?:(?P<year>\d{4})[-/](\d\d?)[-/](\d\d?)[ T_])?"
    r"(\d\d?):(\d\d):(\d\d)(?:([.,:])(\d{1,9}))?(?: ?Z| ?[-+][\d:]+)?"
)
_NOTHING = {"", "na", "n/a", "null", "none", "∞", "-∞"}


def number_in(cell: str) -> float | None:
    """A time of day is given in seconds, an empty cell is NaN, and a word is None."""
    text = cell.strip().replace("−", "-")
    if text.lower() in _NOTHING:
        return math.nan
    with suppress(ValueError):
        if not (match := TIME_OF_DAY.fullmatch(text)):
            return float(text.replace(",", "."))
        year, month, day, hours, minutes, seconds, mark, part = match.groups()
        midnight = datetime(int(year), int(month), int(day), tzinfo=UTC).timestamp() if year else 0
        fraction = int(part) / 1000 if mark == ":" and len(part) <= 3 else float(f"0.{part or 0}")
        return midnight + int(hours) * 3600 + int(minutes) * 60 + int(seconds) + fraction
    return None


def has_numbers(cells: Iterable[str]) -> bool:
    """Comments, units and repeated headers have none."""
    return any((number := number_in(cell)) is not None and math.isfinite(number) for cell in cells)


def read_columns(table: Table, indices: Sequence[int], tell: Tell) -> Array:
    """Each row is its line's number, and then those columns."""
    numbers, width = array("d"), len(table.headings)
    problem: tuple[int, str] | None = None
    for line, row in table.rows:
        if problem and any(map(str.strip, row)):
            raise KinesuitError(f"line {problem[0]}: {problem[1]}.")
        if len(row) > width and table.separator == "," and any(map(str.strip, row[width:])):
            raise KinesuitError(
                f"line {line} has more values than the header. With decimal commas, separate by ';'."
            )
        try:
            values = [float(row[index] or "nan") for index in indices]
        except (ValueError, IndexError):
            if not has_numbers(row) or row[0].startswith(("#", "//")):
                continue
            read = [number_in(row[index]) if index < len(row) else math.nan for index in indices]
            if None in read:
                index = indices[read.index(None)]
                problem = line, f"{table.headings[index]} is {row[index][:40]!r}, which is not a number"
                continue
            values = [value for value in read if value is not None]
        numbers.append(line)
        numbers.extend(values)
    if problem:
        tell(f"it stops in the middle of line {problem[0]:,}, which is left out.")
    return np.frombuffer(numbers).reshape(-1, len(indices) + 1)
