"""A take on disk: plain BVH, and beside it a TOML file of marks and a folder with copies of the sounds."""

import hashlib
import shutil
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path, PureWindowsPath
from typing import Annotated

from msgspec import Struct, to_builtins

from kinesuit.coach.exercise.table import MOST_MILESTONES, Name, Seconds, TimedPosture, id_for
from kinesuit.errors import KinesuitError, naming
from kinesuit.formats.fields import check, checked, file_name, number, tables, version
from kinesuit.formats.files import replacing, set_aside
from kinesuit.formats.toml_file import read_toml
from kinesuit.formats.toml_writer import as_toml
from kinesuit.motion import bvh
from kinesuit.motion.bvh import marks_path
from kinesuit.studio.take import MOST_SOUNDS, Mark, MarkedTake, Sound

FORMAT = 1

_LONGEST_SOUND = 24 * 3600
_ROUNDING = 1e-3
_COMMENTS = {"format": "Sounds and milestones for the BVH file of the same name. Times are in seconds."}


class _Sound(Struct):
    time: Seconds
    name: Name
    file: Annotated[str, file_name(1000)]
    seconds: Annotated[float, number(0, _LONGEST_SOUND)]


class _Marks(Struct):
    format: Annotated[int, version(FORMAT)]
    sound: Annotated[list[_Sound], tables(MOST_SOUNDS)] = []
    milestone: Annotated[list[TimedPosture], tables(MOST_MILESTONES)] = []


def read(path: Path) -> MarkedTake:
    take = MarkedTake(bvh.read(path))
    if not marks_path(path).exists():
        return take
    with naming(marks_path(path)):
        marks = checked(read_toml(marks_path(path)), _Marks)
        return take.adding(*_read_marks(marks, path.parent, take.clip.duration))


def write(path: Path, take: MarkedTake, *, marks_only: bool = False, keep_earlier: bool = True) -> MarkedTake:
    """Returns the take with its sounds in their new places. A failure leaves an older take whole."""
    marks = (_copied(mark, path) if isinstance(mark, Sound) else mark for mark in take.marks)
    take = replace(take, marks=tuple(marks))
    if not take.marks:
        if not marks_only:
            bvh.write(path, take.clip, keep_earlier=keep_earlier)
        if keep_earlier:
            set_aside([marks_path(path)])
        marks_path(path).unlink(missing_ok=True)
        return take
    with replacing(marks_path(path), keep_earlier=keep_earlier) as scratch:
        values = to_builtins(_marks_of(take, path.parent))
        scratch.write_text(as_toml(marks_path(path), values, _COMMENTS), encoding="utf-8")
        if not marks_only:
            bvh.write(path, take.clip, keep_earlier=keep_earlier)
    return take


def stamp(path: Path) -> list[tuple[int, int] | None]:
    """It changes when anything writes the take or its marks."""
    states = (file.stat() if file.exists() else None for file in (path, marks_path(path)))
    return [state and (state.st_mtime_ns, state.st_size) for state in states]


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


def _marks_of(take: MarkedTake, folder: Path) -> _Marks:
    sounds = [
        _Sound(round(s.time, 6), s.name, s.path.relative_to(folder).as_posix(), round(s.duration, 6))
        for s in take.sounds
    ]
    milestones = [TimedPosture(round(m.time, 6), m.name, m.description, m.hold) for m in take.milestones]
    return _Marks(FORMAT, sounds, milestones)


def _read_marks(marks: _Marks, folder: Path, duration: float) -> Iterator[Mark]:
    for place, sound in enumerate(marks.sound, 1):
        with naming(f"sound {place}"):
            time = check("time", sound.time, float, number(-_LONGEST_SOUND, duration + _ROUNDING))
            yield Sound(min(time, duration), sound.name, _below(folder, sound.file), sound.seconds)
    for place, posture in enumerate(marks.milestone, 1):
        with naming(f"milestone {place}"):
            yield posture.milestone(duration + _ROUNDING, duration)


def _below(folder: Path, name: str) -> Path:
    """Saving copies each sound, so a take from someone else must not name a file outside its folder."""
    written = PureWindowsPath(name)
    path = folder.joinpath(*written.parts)
    if written.anchor or not path.resolve().is_relative_to(folder.resolve()):
        raise KinesuitError(f"file is {name!r}, which is outside the take's folder.")
    return path
