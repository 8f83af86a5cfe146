"""Reading a history or a programme, which may be damaged or a stranger's.

It is gzip over lines of JSON: a header, then exercises, programmes, repetitions and, since format 2, lessons'
notes. It holds no paths, so there is nowhere else that it could write to.
"""

import base64
import gzip
import json
import zlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from datetime import date, datetime
from pathlib import Path
from typing import Annotated, Any, Literal

import msgspec
from msgspec import Meta

from kinesuit.clinic.attempt import extremes_of
from kinesuit.clinic.exchange import checks
from kinesuit.clinic.lesson_note import LessonNote
from kinesuit.clinic.programme import effective
from kinesuit.clinic.store import Attempt, Player, Programme, packed_motion, programmes
from kinesuit.coach.exercise import Exercise, packing
from kinesuit.errors import KinesuitError

FORMAT = 2
SUFFIX = ".kinesuit"
LARGEST = 1_000_000_000
"""Bytes, unpacked."""
MOST_IDENTITIES = 100
MOST = {"exercise": 2000, "programme": 2000, "attempt": 200_000, "lesson": 200_000}
MOST_HOURS = 1000
"""Of motion."""

_LONGEST_HEADER = 10_000
_LONGEST_LINE = packing.LARGEST * 3 // 2
_MOST_EXERCISE_FRAMES = 2_000_000
_NOT_OURS = "it is not a history or a programme that Kinesuit exported."

_Identity = Annotated[str, Meta(pattern=r"^[0-9a-f]{32}\Z")]  # it names a folder


class _Header(msgspec.Struct):
    kinesuit: Literal["history", "programme"]
    name: str
    identities: Annotated[list[_Identity], Meta(min_length=1, max_length=MOST_IDENTITIES)]
    exported: datetime


@dataclass
class Parcel:
    kind: str
    """Either "history" or "programme"."""
    name: str
    identities: list[str]
    exported: datetime
    exercises: dict[str, Exercise] = field(default_factory=dict)
    programmes: list[Programme] = field(default_factory=list)
    attempts: list[tuple[Attempt, bytes]] = field(default_factory=list)
    """Each with its packed motion."""
    lessons: list[LessonNote] = field(default_factory=list)
    seconds: float = 0.0


def read(path: Path, advance: Callable[[], object]) -> Parcel:
    """All of it, checked. `advance` is called for each repetition."""
    try:
        lines = _lines(path)
        parcel = _header(next(lines, b""))
        for line in lines:
            before = len(parcel.attempts)
            _add(parcel, json.loads(line))
            if len(parcel.attempts) > before:
                advance()
        for programme in effective(parcel.programmes, date.today()):
            for item in programme.prescriptions:
                item.check()
    except (EOFError, zlib.error, gzip.BadGzipFile):
        raise KinesuitError(f"Cannot import {path}: it is cut short or damaged. Ask for it again.") from None
    except (ValueError, TypeError, LookupError, AttributeError, OverflowError, RecursionError):
        raise KinesuitError(f"Cannot import {path}: it holds a record that is not valid.") from None
    except KinesuitError as error:
        raise KinesuitError(f"Cannot import {path}: {error}") from None
    return parcel


def _lines(path: Path) -> Iterator[bytes]:
    with path.open("rb") as raw:
        if raw.peek(2)[:2] != b"\x1f\x8b":
            raise KinesuitError(f"{_NOT_OURS} For a spreadsheet, use `kinesuit programme load`.")
        with gzip.open(raw) as file:
            yield file.readline(_LONGEST_HEADER)
            while line := file.readline(_LONGEST_LINE):
                if len(line) == _LONGEST_LINE or file.tell() > LARGEST:
                    raise KinesuitError("it is too large. Unpacked, it can be 1 GB, and one record 75 MB.")
                yield line


def _header(line: bytes) -> Parcel:
    if not line.startswith(b'{"kinesuit"'):
        raise KinesuitError(_NOT_OURS)
    data = json.loads(line)
    if data["format"] > FORMAT:
        raise KinesuitError("a newer Kinesuit wrote it. Upgrade to read it.")
    checks.plain(data)
    header = msgspec.convert(data, _Header)
    checks.moment(header.exported)
    return Parcel(*msgspec.structs.astuple(header))


def _add(parcel: Parcel, record: dict[str, Any]) -> None:
    checks.plain({key: value for key, value in record.items() if key not in ("packed", "motion")})
    if "exercise" in record:
        checks.require(record["exercise"] not in parcel.exercises)
        parcel.exercises[record["exercise"]] = packing.unpack(
            base64.b64decode(record["packed"], validate=True)
        )
        if sum(len(exercise.motion) for exercise in parcel.exercises.values()) > _MOST_EXERCISE_FRAMES:
            raise KinesuitError(f"its exercises have over {_MOST_EXERCISE_FRAMES:,} frames in all.")
    elif "programme" in record:
        programme = programmes.from_data(record["programme"], parcel.exercises.__getitem__)
        checks.programme(programme)
        parcel.programmes.append(programme)
    elif "lesson" in record:
        checks.require(parcel.kind == "history")
        parcel.lessons.append(msgspec.convert(record["lesson"], LessonNote))
        checks.lesson(parcel.lessons[-1])
    else:
        checks.require(parcel.kind == "history")
        attempt = Attempt.from_data(Player(parcel.identities[0], parcel.name), record["attempt"])
        packed = base64.b64decode(record["motion"], validate=True)
        motion = packed_motion.unpack(packed)
        checks.attempt(attempt, parcel.exercises[attempt.snapshot], motion)
        parcel.attempts.append((replace(attempt, extremes=extremes_of(motion)), packed))
        parcel.seconds += motion.duration
    counts = (len(parcel.exercises), len(parcel.programmes), len(parcel.attempts), len(parcel.lessons))
    for (kind, most), count in zip(MOST.items(), counts, strict=True):
        if count > most:
            raise KinesuitError(f"it holds over {most:,} {kind}s.")
    if parcel.seconds > MOST_HOURS * 3600:
        raise KinesuitError(f"it holds over {MOST_HOURS:,} hours of motion.")
