"""Reads a raw recording as people and spreadsheets really save one, or else as a device's own files."""

import logging
import math
import re
from array import array
from collections.abc import Iterator
from contextlib import closing, suppress
from itertools import chain, pairwise
from pathlib import Path

import numpy as np

from kinesuit.errors import KinesuitError, naming
from kinesuit.formats.fields import as_key
from kinesuit.formats.spreadsheet import NoHeaderError, Table
from kinesuit.link.recording import COLUMNS, HEADER, MAX_ROWS, ROWS_A_PIECE, Recording, joined
from kinesuit.link.recording.lines import Tell, written_lines
from kinesuit.link.recording.order import Rows, in_order
from kinesuit.link.recording.times import evenly_taken
from kinesuit.link.recording.units import check_units
from kinesuit.link.segments import Segment
from kinesuit.link.wire.messages import MAX_SENSORS

_LARGEST_SINGLE = 3e38

_NAMES = {*Segment, *(f"sensor_{number}" for number in range(MAX_SENSORS))}
_REQUIRED = COLUMNS[:8]
_NUMBER = re.compile(r"[-+]?[\d.,]+(e[-+]?\d+)?")
_UNFINISHED = re.compile(r"[-+]?[.,]?|[-+]?[\d.,]+e[-+]?")
_END: tuple[int, list[str]] = (0, [])
_SEPARATORS = ",;\t| "


_log = logging.getLogger(__name__)


def read_recording(path: Path) -> Recording:
    """All of it in memory. A `StoredRecording` needs less."""
    recording = joined(list(read_pieces(path)))
    with naming(path.name):
        check_units(recording)
    return recording


def read_pieces(path: Path, quietly: bool = False) -> Iterator[Recording]:
    """A few thousand rows at a time, each with the sensors so far. Their units are not checked."""

    def tell(left_out: str) -> None:
        if not quietly:
            _log.warning("%s: %s", path.name, left_out)

    with naming(path.name or path):
        if not path.is_dir() and path.suffix.lower() != ".zip":
            with suppress(NoHeaderError), closing(written_lines(path, MAX_ROWS, tell)) as lines:
                yield from evenly_taken(_as_stamped(Table(lines, _rate_header, HEADER, _SEPARATORS), tell))
                return
        from kinesuit.link.recording.devices.export import read_export

        yield from read_export(path, tell)


def _as_stamped(table: Table, tell: Tell) -> Iterator[Recording]:
    sensors: dict[str, int] = {}
    for rows in in_order(_blocks(table, sensors, tell), tell):
        readings = np.full((len(rows), 9), np.nan)
        readings[:, : rows.shape[1] - 3] = rows[:, 2:-1].clip(-_LARGEST_SINGLE, _LARGEST_SINGLE)
        yield Recording(tuple(sensors), rows[:, 1].copy(), rows[:, -1].astype(np.intp), readings)
    if not sensors:
        raise KinesuitError("there are no samples below the header.")


def _rate_header(keys: set[str]) -> int:
    found = len(keys.intersection(_REQUIRED))
    return found if found >= len(_REQUIRED) // 2 else 0


def _blocks(table: Table, sensors: dict[str, int], tell: Tell) -> Iterator[Rows]:
    """Each row is a line's number, its numbers, and its sensor's place in `sensors`, which grows."""
    names = [heading.lower() for heading in table.headings]
    wanted = COLUMNS if set(names) & set(COLUMNS[8:]) else _REQUIRED
    if wrong := ", ".join(name for name in wanted if names.count(name) != 1):
        raise KinesuitError(f"the header on line {table.line} needs exactly one of each of: {wrong}.")
    numeric = [names.index(name) for name in COLUMNS if name in names and name != "sensor"]
    sensor_column = names.index("sensor")
    numbers, width = array("d"), len(numeric) + 2
    spellings: dict[str, int] = {}
    fewest_cells = len(names)

    def read(line: int, row: list[str]) -> list[float]:
        if len(row) > len(names) and any(cell.strip() for cell in row[len(names) :]):
            raise KinesuitError(
                f"line {line} has more values than the header. With decimal commas, separate by ';'."
            )
        try:
            values = [float(row[column]) for column in numeric]
        except (ValueError, IndexError):
            cells = [cell.strip().lower() for cell in row]
            # Comments, units and repeated headers hold neither a sensor nor a number.
            if not any(cell in _NAMES or _NUMBER.fullmatch(cell) for cell in cells):
                return []
            values = [_number(cells, column, names[column], line) for column in numeric]
        spelling = row[sensor_column] if sensor_column < len(row) else ""
        if spelling not in spellings:
            spellings[spelling] = sensors.setdefault(_sensor_name(spelling, line), len(sensors))
        return [line, *values, spellings[spelling]]

    filled = (numbered for numbered in table.rows if any(map(str.strip, numbered[1])))
    for (line, row), following in pairwise(chain(filled, [_END])):
        if following is _END and sensors and _is_cut(row, names, fewest_cells, sensors):
            tell(f"it stops in the middle of line {line:,}, which is left out.")
        elif values := read(line, row):
            numbers.extend(values)
            fewest_cells = min(fewest_cells, len(row))
        if numbers and (len(numbers) >= ROWS_A_PIECE * width or following is _END):
            yield np.frombuffer(numbers).reshape(-1, width)
            numbers = array("d")


def _is_cut(row: list[str], names: list[str], fewest_cells: int, sensors: dict[str, int]) -> bool:
    """Whether a file's last row is only the start of one. A number that lacks some digits cannot be told."""
    cells = [cell.strip().lower() for cell in row]
    if not any(cell in _NAMES or _NUMBER.fullmatch(cell) for cell in cells):
        return False
    if len(cells) != len(names):
        return len(cells) < fewest_cells
    if names[-1] == "sensor":
        return as_key(cells[-1]) not in _NAMES and any(name.startswith(as_key(cells[-1])) for name in sensors)
    has_field = any(_NUMBER.fullmatch(cell) for name, cell in zip(names, cells, strict=True) if name == "mx")
    needed = names[-1] in (COLUMNS if has_field else _REQUIRED)
    return needed and bool(_UNFINISHED.fullmatch(cells[-1]))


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
