"""Prescriptions from a clinician's words, whether a command's options or a spreadsheet's row."""

import re
import unicodedata
from collections.abc import Iterable, Mapping, Sequence

from kinesuit.clinic import wording
from kinesuit.clinic.programme import LONGEST_NOTE, MOST_REPETITIONS, MOST_SETS, Prescription
from kinesuit.coach.exercise import Exercise, Side, library
from kinesuit.errors import KinesuitError
from kinesuit.formats.fields import as_key, suggestion

COLUMNS = ("exercise", "side", "sets", "repetitions", "days", "level", "tolerances", "allowed range", "note")

_SIDES = {"left": [Side.LEFT], "l": [Side.LEFT], "right": [Side.RIGHT], "r": [Side.RIGHT]}
_BOTH = ("", "both", "each", "both_sides", "each_side")


def find_exercise(text: str, exercises: Sequence[Exercise]) -> Exercise:
    """By its id or its name, loosely typed."""
    known = {library.id_for(e.name): e for e in exercises} | {e.id: e for e in exercises}
    if not text.strip():
        raise KinesuitError("the exercise is missing.")
    if exercise := known.get(library.id_for(text)):
        return exercise
    hint = suggestion(library.id_for(text), known) or " `kinesuit exercise list` shows them all."
    raise KinesuitError(f"there is no exercise called {text!r:.60}.{hint}")


def prescribe(row: Mapping[str, str], exercises: Sequence[Exercise]) -> list[Prescription]:
    """One for each side. `row` has any of `COLUMNS`, and what it leaves empty is as the exercise has it."""
    cell = dict.fromkeys(COLUMNS, "") | {column: text.strip() for column, text in row.items()}
    if any(len(text) > LONGEST_NOTE for text in cell.values()):
        raise KinesuitError(f"each entry can have up to {LONGEST_NOTE:,} characters.")
    exercise = find_exercise(cell["exercise"], exercises)
    prescriptions = [
        Prescription(
            exercise,
            sets=_count("sets", cell["sets"], exercise.sets, MOST_SETS),
            repetitions=_count("repetitions", cell["repetitions"], exercise.repetitions, MOST_REPETITIONS),
            level=exercise.level_named(cell["level"]) if cell["level"] else exercise.standard_level,
            side=side,
            days=wording.read_days(cell["days"]),
            tolerances=wording.read_tolerances(cell["tolerances"]),
            allowed=wording.read_ranges(cell["allowed range"]),
            note=one_line(cell["note"]),
        )
        for side in read_sides(cell["side"], exercise)
    ]
    for prescription in prescriptions:
        prescription.check()
    return prescriptions


def rows_of(prescriptions: Iterable[Prescription]) -> list[dict[str, str]]:
    """The reverse of `prescribe`. Two sides that are prescribed alike share a row."""
    rows: list[dict[str, str]] = []
    for item in prescriptions:
        cells = (
            item.exercise.name,
            str(item.side or ""),
            str(item.sets),
            str(item.repetitions),
            wording.write_days(item.days),
            item.exercise.levels[item.level].name,
            wording.write_tolerances(item.tolerances),
            wording.write_ranges(item.allowed),
            item.note,
        )
        row = dict(zip(COLUMNS, cells, strict=True)) | {"id": item.exercise.id}
        if item.side and rows and rows[-1] | {"side": row["side"]} == row:
            rows[-1]["side"] = "both"
        else:
            rows.append(row)
    return rows


def clash(item: Prescription, other: Prescription) -> bool:
    return (item.exercise.id, item.side) == (other.exercise.id, other.side) and bool(item.days & other.days)


def one_line(text: str) -> str:
    text = " ".join(unicodedata.normalize("NFC", text).split())
    if len(text) > LONGEST_NOTE or any(unicodedata.category(letter) in ("Cc", "Cs") for letter in text):
        raise KinesuitError(f"{text!r:.60} must be plain text of up to {LONGEST_NOTE:,} characters.")
    return text


def read_sides(text: str, exercise: Exercise) -> Sequence[Side | None]:
    if as_key(text) in _BOTH:
        return list(Side) if exercise.one_sided else [None]
    if not exercise.one_sided:
        raise KinesuitError(f"{exercise.name} has no side, so leave the side empty.")
    if as_key(text) not in _SIDES:
        raise KinesuitError(f"the side must be left, right or both, not {text!r:.60}.")
    return _SIDES[as_key(text)]


def _count(column: str, text: str, default: int, most: int) -> int:
    match = re.fullmatch(r"(\d+)(?:[.,]00?)?", text or str(default))
    if not match or not 1 <= int(match[1]) <= most:
        raise KinesuitError(f"{column} must be a whole number from 1 to {most}, not {text!r:.60}.")
    return int(match[1])
