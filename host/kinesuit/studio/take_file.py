"""A take on disk: plain BVH, and beside it a TOML file of marks and a folder with copies of the sounds."""

import hashlib
import json
import shutil
from dataclasses import replace
from pathlib import Path, PureWindowsPath

from kinesuit.coach.exercise import Milestone
from kinesuit.coach.exercise.table import LONGEST_DESCRIPTION, LONGEST_NAME, MOST_MILESTONES, id_for
from kinesuit.errors import KinesuitError
from kinesuit.formats.fields import Fields
from kinesuit.formats.files import replacing
from kinesuit.formats.toml_file import read_toml
from kinesuit.motion import bvh
from kinesuit.studio.take import MOST_SOUNDS, Mark, MarkedTake, Sound

FORMAT = 1
LONGEST_HOLD = 3000

_LONGEST_SOUND = 24 * 3600
_ROUNDING = 1e-3
_HEADER = "# Sounds and milestones for the BVH file of the same name. Times are in seconds.\n"


def marks_path(path: Path) -> Path:
    return path.with_suffix(".marks.toml")


def read(path: Path) -> MarkedTake:
    take = MarkedTake(bvh.read(path))
    if not marks_path(path).exists():
        return take
    table = read_toml(marks_path(path))
    try:
        return take.adding(*_read_marks(Fields(table), path.parent, take.clip.duration))
    except KinesuitError as error:
        raise KinesuitError(f"{marks_path(path)}: {error}") from error


def write(path: Path, take: MarkedTake, *, marks_only: bool = False) -> MarkedTake:
    """Returns the take with its sounds in their new places. A failure leaves an older take whole."""
    marks = (_copied(mark, path) if isinstance(mark, Sound) else mark for mark in take.marks)
    take = replace(take, marks=tuple(marks))
    if not take.marks:
        if not marks_only:
            bvh.write(path, take.clip)
        marks_path(path).unlink(missing_ok=True)
        return take
    with replacing(marks_path(path)) as scratch:
        tables = "".join(_table(mark, path.parent) for mark in take.marks)
        scratch.write_text(f"{_HEADER}format = {FORMAT}\n{tables}", encoding="utf-8")
        if not marks_only:
            bvh.write(path, take.clip)
    return take


def _copied(sound: Sound, take_path: Path) -> Sound:
    """Copies are named by their content, so that two files of one name cannot replace each other."""
    folder = take_path.with_name(f"{id_for(take_path.stem)}.sounds")
    if sound.path.parent == folder:
        return sound
    try:
        with sound.path.open("rb") as file:
            digest = hashlib.file_digest(file, "sha256").hexdigest()[:8]
    except OSError as error:
        raise KinesuitError(f"{sound.path}: {error.strerror}. Put it back, or remove that sound.") from error
    copy = folder / f"{id_for(sound.name)}-{digest}{sound.path.suffix.lower()}"
    with replacing(copy) as scratch:
        shutil.copyfile(sound.path, scratch)
    return replace(sound, path=copy)


def _table(mark: Mark, folder: Path) -> str:
    values: dict[str, object] = {"time": round(mark.time, 6), "name": mark.name}
    if isinstance(mark, Sound):
        values |= {"file": mark.path.relative_to(folder).as_posix(), "seconds": round(mark.duration, 6)}
    else:
        values |= {"description": mark.description, "hold": mark.hold}
    lines = "".join(f"{key} = {json.dumps(value, ensure_ascii=False)}\n" for key, value in values.items())
    return f"\n[[{'sound' if isinstance(mark, Sound) else 'milestone'}]]\n{lines}"


def _read_marks(fields: Fields, folder: Path, duration: float) -> list[Mark]:
    if (version := fields.count("format", 1000)) > FORMAT:
        raise fields.error(f"format is {version}, and this Kinesuit reads up to {FORMAT}. Update Kinesuit.")
    fields.allow("format", "sound", "milestone")
    marks: list[Mark] = []
    for table in fields.tables("sound", MOST_SOUNDS):
        table.allow("time", "name", "file", "seconds")
        time = min(table.number("time", -_LONGEST_SOUND, duration + _ROUNDING), duration)
        seconds = table.number("seconds", 0, _LONGEST_SOUND)
        marks.append(Sound(time, table.text("name", LONGEST_NAME), _below(folder, table), seconds))
    for table in fields.tables("milestone", MOST_MILESTONES):
        table.allow("time", "name", "description", "hold")
        time = min(table.number("time", 0, duration + _ROUNDING), duration)
        words = table.text("name", LONGEST_NAME), table.text("description", LONGEST_DESCRIPTION)
        marks.append(Milestone(time, *words, table.number("hold", 0, LONGEST_HOLD, 0)))
    return marks


def _below(folder: Path, table: Fields) -> Path:
    """Saving copies each sound, so a take from someone else must not name a file outside its folder."""
    name = table.text("file", 1000)
    written = PureWindowsPath(name)
    path = folder.joinpath(*written.parts)
    if written.anchor or not path.resolve().is_relative_to(folder.resolve()):
        raise table.error(f"file is {name!r}, which is outside the take's folder.")
    return path
