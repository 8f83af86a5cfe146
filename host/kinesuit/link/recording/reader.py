"""Reads a raw recording as people and spreadsheets really save one."""

import gzip
import math
import re
import zlib
from array import array
from pathlib import Path

import numpy as np

from kinesuit.errors import KinesuitError, naming
from kinesuit.formats.fields import as_key
from kinesuit.formats.spreadsheet import Table, open_text, text_lines
from kinesuit.link.recording import COLUMNS, Recording
from kinesuit.link.recording.units import check_units
from kinesuit.link.segments import Segment
from kinesuit.link.wire.messages import MAX_SENSORS

MAX_ROWS = 20_000_000
MAX_LINE_LENGTH = 4096
MAX_GAP_SECONDS = 1800  # a longer step cannot be told from one backwards on the wire's wrapping clock
_MAX_SECONDS = 4e9  # leaves room for Unix time
_LARGEST_SINGLE = 3e38

_NAMES = {*Segment, *(f"sensor_{number}" for number in range(MAX_SENSORS))}
_REQUIRED = COLUMNS[:8]
_NUMBER = re.compile(r"[-+]?[\d.,]+(e[-+]?\d+)?")
_SEPARATORS = ",;\t| "


def read_recording(path: Path) -> Recording:
    with open_text(path, "rt") as file, naming(path.name):
        try:
            lines = text_lines(file, MAX_ROWS, MAX_LINE_LENGTH)
            recording = _read(Table(lines, _rate_header, f"{','.join(_REQUIRED)}[,mx,my,mz]", _SEPARATORS))
        except (gzip.BadGzipFile, zlib.error, EOFError) as error:
            raise KinesuitError(f"it is damaged, or is not a gzip file: {error}") from error
        check_units(recording)
    return recording


def _rate_header(keys: set[str]) -> int:
    found = len(keys.intersection(_REQUIRED))
    return found if found >= len(_REQUIRED) // 2 else 0


def _read(table: Table) -> Recording:
    names = [heading.lower() for heading in table.headings]
    wanted = COLUMNS if set(names) & set(COLUMNS[8:]) else _REQUIRED
    if wrong := ", ".join(name for name in wanted if names.count(name) != 1):
        raise KinesuitError(f"the header on line {table.line} needs exactly one of each of: {wrong}.")
    numeric = [names.index(name) for name in COLUMNS if name in names and name != "sensor"]
    sensor_column = names.index("sensor")
    numbers, indices, line_numbers = array("d"), array("b"), array("i")
    sensors: dict[str, int] = {}
    spellings: dict[str, int] = {}
    for line, row in table.rows:
        if len(row) > len(names) and any(cell.strip() for cell in row[len(names) :]):
            raise KinesuitError(
                f"line {line} has more values than the header. With decimal commas, separate by ';'."
            )
        try:
            values = [float(row[column]) for column in numeric]
        except (ValueError, IndexError):
            cells = [cell.strip().lower() for cell in row]
            # Blank rows, comments, units and repeated headers hold neither a sensor nor a number.
            if not any(cell in _NAMES or _NUMBER.fullmatch(cell) for cell in cells):
                continue
            values = [_number(cells, column, names[column], line) for column in numeric]
        spelling = row[sensor_column] if sensor_column < len(row) else ""
        if spelling not in spellings:
            spellings[spelling] = sensors.setdefault(_sensor_name(spelling, line), len(sensors))
        numbers.extend(values)
        indices.append(spellings[spelling])
        line_numbers.append(line)
    if not indices:
        raise KinesuitError("there are no samples below the header.")
    grid = np.frombuffer(numbers).reshape(len(indices), -1)
    _check_times(grid[:, 0], line_numbers)
    readings = np.full((len(grid), 9), np.nan)
    readings[:, : grid.shape[1] - 1] = grid[:, 1:].clip(-_LARGEST_SINGLE, _LARGEST_SINGLE)
    return Recording(tuple(sensors), grid[:, 0].copy(), np.array(indices, np.intp), readings)


def _number(cells: list[str], column: int, name: str, line: int) -> float:
    cell = cells[column] if column < len(cells) else ""
    if name.startswith("m") and cell in ("", "na", "n/a", "null", "none"):
        return math.nan
    try:
        return float(cell.replace(",", ".").replace("−", "-"))
    except ValueError:
        problem = f"is {cell[:40]!r}, which is not a number" if cell else "is missing"
        raise KinesuitError(f"line {line}: {name} {problem}.") from None


def _sensor_name(spelling: str, line: int) -> str:
    name = as_key(spelling)
    if name not in _NAMES:
        raise KinesuitError(f"line {line}: {spelling[:40]!r} is not a segment. Use {', '.join(Segment)}.")
    return name


def _check_times(times: np.ndarray, line_numbers: "array[int]") -> None:
    with np.errstate(invalid="ignore", over="ignore"):
        steps = np.diff(times, prepend=times[0])
    for wrong, problem in (
        (~(np.abs(times) < _MAX_SECONDS), "is not a time in seconds"),
        (steps < 0, "goes back. Sort the rows by t"),
        (
            steps > MAX_GAP_SECONDS,
            f"is over {MAX_GAP_SECONDS} s after the line before. Give t in seconds, or split the file",
        ),
    ):
        if wrong.any():
            row = wrong.argmax()
            raise KinesuitError(f"line {line_numbers[row]}: t = {times[row]:g} {problem}.")
