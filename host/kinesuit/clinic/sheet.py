"""A programme as a spreadsheet: a row for each exercise. This is version 1; later ones only add columns."""

import csv
import io
import re
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from kinesuit.clinic.prescribing import COLUMNS, clash, find_exercise, prescribe, rows_of
from kinesuit.clinic.programme import MOST_PRESCRIPTIONS, Prescription
from kinesuit.coach.exercise import Exercise
from kinesuit.errors import KinesuitError
from kinesuit.formats import spreadsheet
from kinesuit.formats.fields import as_key, suggestion

LARGEST = 1_000_000
"""Bytes."""

_HEADINGS = {as_key(column): column for column in COLUMNS} | {
    "reps": "repetitions",
    "tolerance": "tolerances",
    "range": "allowed range",
    "allowedrange": "allowed range",
    "notes": "note",
}
_TITLE_LINES = 50
_COMMENT = re.compile(r"#(?![A-Z/0]+[!?]$|N/A$)")
"""A row that starts so is skipped, but not a spreadsheet's #REF! where an exercise should be."""
_SAVE_AS = "Save it as CSV UTF-8."


def write(
    path: Path, prescriptions: Sequence[Prescription], exercises: Sequence[Exercise], semicolons: bool = False
) -> None:
    rows = rows_of(prescriptions)
    for row in rows:
        # Two exercises may share a name, and one may have been renamed.
        named = [exercise.id for exercise in exercises if exercise.name == row["exercise"]]
        if named != [row["id"]] or find_exercise(row["exercise"], exercises).id != row["id"]:
            row["exercise"] = row["id"]
    spreadsheet.write_rows(path, COLUMNS, ([row[column] for column in COLUMNS] for row in rows), semicolons)


def read(path: Path, exercises: Sequence[Exercise], warn: Callable[[str], object]) -> list[Prescription]:
    prescriptions: list[Prescription] = []
    for line, row in _rows(path, warn):
        try:
            for item in prescribe(row, exercises):
                if any(clash(item, other) for other in prescriptions):
                    raise KinesuitError(f"{item.exercise.name} is already prescribed for that side and day.")
                prescriptions.append(item)
            if len(prescriptions) > MOST_PRESCRIPTIONS:
                raise KinesuitError(f"a programme can hold up to {MOST_PRESCRIPTIONS} exercises.")
        except KinesuitError as error:
            raise KinesuitError(f"{path}, line {line}: {error}") from None
    if not prescriptions:
        raise KinesuitError(f"{path} has no exercise under its header.")
    return prescriptions


def _text(path: Path) -> str:
    with path.open("rb") as file:
        content = file.read(LARGEST + 1)
    if content.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        raise KinesuitError(f"{path} is a workbook. {_SAVE_AS}")
    if content.startswith(b"\x1f\x8b"):
        raise KinesuitError(
            f"{path} is not a spreadsheet. Add an exported file with `kinesuit programme import`."
        )
    if len(content) > LARGEST:
        raise KinesuitError(f"{path} is too large for a programme, which can be up to 1 MB.")
    try:
        return content.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        line = content.count(b"\n", 0, error.start) + 1
        raise KinesuitError(f"{path}, line {line}: the text is not UTF-8. {_SAVE_AS}") from None


def _rows(path: Path, warn: Callable[[str], object]) -> Iterator[tuple[int, dict[str, str]]]:
    lines = io.StringIO(_text(path), newline=None).readlines()
    start, separator = _header(path, lines)
    reader = csv.reader(lines[start:], delimiter=separator, skipinitialspace=True)
    try:
        headings = [heading.strip() for heading in next(reader)]
        if len(headings) == 1 and as_key(headings[0]) != "exercise":
            raise KinesuitError(
                f"{path}, line {start + 1}: every heading is in one cell. "
                "Start from `kinesuit programme sheet NAME --semicolons`."
            )
        columns = _columns(f"{path}, line {start + 1}", headings, warn)
        line = start + reader.line_num + 1
        for cells in reader:
            # The apostrophe is what keeps a note such as "- slowly" from being run as a formula.
            cells = [c[1:] if spreadsheet.as_text(c[1:]) == c else c for c in map(str.strip, cells)]
            if any(cells) and not _COMMENT.match(cells[0]):
                if stray := [c for n, c in enumerate(cells) if c and not any(headings[n : n + 1])]:
                    raise KinesuitError(
                        f"{path}, line {line}: {stray[0]!r:.60} is under no heading. "
                        f"Put quotes around any entry that holds {separator!r}."
                    )
                if any(cell.count("\n") and cell.count(separator) >= len(columns) - 1 for cell in cells):
                    raise KinesuitError(f"{path}, line {line}: a quotation mark is never closed.")
                yield line, {column: cell for column, cell in zip(columns, cells, strict=False) if column}
            line = start + reader.line_num + 1
    except csv.Error as error:
        raise KinesuitError(f"{path}, line {start + reader.line_num}: {error}.") from None


def _header(path: Path, lines: Sequence[str]) -> tuple[int, str]:
    """The line, from 0, and the separator that give the most headings."""
    candidates = []
    for number, line in enumerate(lines[:_TITLE_LINES]):
        for separator in ",;\t|":
            keys = {as_key(cell.strip().strip('"')) for cell in line.split(separator)}
            if "exercise" in keys:
                candidates.append((len(keys & _HEADINGS.keys()), number, separator))
    if not candidates:
        raise KinesuitError(f"{path} has no header row. It should have: {', '.join(COLUMNS)}. {_SAVE_AS}")
    return max(candidates, key=lambda candidate: candidate[0])[1:]


def _columns(place: str, headings: Sequence[str], warn: Callable[[str], object]) -> list[str]:
    """A near miss is refused, since a mistyped "allowed range" must not be dropped."""
    columns = [_HEADINGS.get(as_key(heading), "") for heading in headings]
    for heading, column in zip(headings, columns, strict=True):
        if heading and not column:
            problem = f"{place}: {heading!r:.60} is not a column of a programme"
            if hint := suggestion(heading.lower(), COLUMNS):
                raise KinesuitError(f"{problem}.{hint}")
            warn(f"{problem}, and is ignored. The columns are: {', '.join(COLUMNS)}.")
        if column and columns.count(column) > 1:
            raise KinesuitError(f"{place}: there are two columns for {column}.")
    return columns
