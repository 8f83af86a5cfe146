"""An exercise as self-contained bytes, for the store, programmes and sharing. They may be a stranger's.

It is one zlib stream: a line of JSON, then the frames, then the sounds. A frame is 15 rotation vectors
and the pelvis's position, as little-endian 16-bit integers, less the frame before.
"""

import hashlib
import json
import zlib
from pathlib import Path
from typing import Annotated

import numpy as np
from msgspec import Struct, field

from kinesuit.coach.exercise import Exercise, table
from kinesuit.coach.exercise.sounds import LARGEST_SOUND, SOUND_SUFFIXES, check_sound, read_sound
from kinesuit.errors import KinesuitError, naming
from kinesuit.folders import data_folder
from kinesuit.formats.fields import check, checked, count, number, one_of, tables, text
from kinesuit.formats.files import write_file
from kinesuit.link.segments import Segment
from kinesuit.motion import quaternion
from kinesuit.motion.pose import Motion

LARGEST = 50_000_000
"""Bytes, packed or not."""
SUFFIX = ".exercise"

_LONGEST_HEADER = 2_000_000
_RADIAN, _METRE = 10_000, 1000
_FRAME = np.dtype(("<i2", (len(Segment) + 1, 3)))


class _Sound(Struct):
    suffix: Annotated[str, one_of(SOUND_SUFFIXES)]
    bytes: Annotated[int, count(LARGEST_SOUND)]


class _Header(table.Outline, kw_only=True):
    id: Annotated[str, text(100)]
    frames: Annotated[int, count(table.MOST_FRAMES)]
    frame_time: Annotated[float, number(0.0005, 1)]
    tracked: Annotated[str, text(1000)]
    sounds: Annotated[list[_Sound], tables(table.MOST_MILESTONES)] = field(default_factory=list)


def pack(exercise: Exercise) -> bytes:
    """Angles keep 0.01°, and positions a millimetre. What `unpack` would refuse is refused here."""
    content = _content(exercise)
    _parse(content)
    return zlib.compress(content)


def content_hash(exercise: Exercise) -> str:
    """64 hexadecimal digits that packing and unpacking leave unchanged."""
    return hashlib.sha256(_content(exercise)).hexdigest()


def unpack(packed: bytes) -> Exercise:
    """Any sounds are put in the data folder, under names made from their content."""
    stream = zlib.decompressobj()
    with naming("An exercise cannot be read"):
        try:
            content = stream.decompress(packed, LARGEST + 1)
        except zlib.error as error:
            raise KinesuitError("it is damaged, or is something else.") from error
        if len(content) <= LARGEST and (not stream.eof or stream.unused_data):
            raise KinesuitError("it is cut short or damaged.")
        exercise, sounds = _parse(content)
    for path, sound in sounds.items():
        if not path.exists():
            write_file(path, sound)
    return exercise


def read(path: Path) -> Exercise:
    with naming(path), path.open("rb") as file:
        return unpack(file.read(2 * LARGEST))


def write(path: Path, exercise: Exercise) -> None:
    write_file(path, pack(exercise))


def _sound_name(sound: bytes, suffix: str) -> str:
    return hashlib.sha256(sound).hexdigest()[:32] + suffix.lower()


def _content(exercise: Exercise) -> bytes:
    motion = exercise.motion
    sounds: dict[str, bytes] = {}

    def keep_sound(path: Path) -> str:
        sound = read_sound(path)
        sounds[name := _sound_name(sound, path.suffix)] = sound
        return name

    header = table.to_table(exercise, keep_sound) | {
        "id": exercise.id,
        "frames": len(motion),
        "frame_time": float(motion.frame_time),
        "tracked": " ".join(sorted(motion.tracked)),
        "sounds": [{"suffix": Path(name).suffix, "bytes": len(sound)} for name, sound in sounds.items()],
    }
    return b"".join([json.dumps(header).encode(), b"\n", _frames(motion), *sounds.values()])


def _frames(motion: Motion) -> bytes:
    if not (np.isfinite(motion.rotations).all() and (np.abs(motion.positions) < 32).all()):
        raise KinesuitError("An exercise's motion must stay within 32 m of the origin.")
    turns = quaternion.to_rotation_vector(motion.rotations) * _RADIAN
    # Rounded up past a half turn, a rotation would come back the other way round.
    too_far = np.linalg.norm(turns.round(), axis=-1, keepdims=True) >= np.pi * _RADIAN
    turns = np.where(too_far, np.trunc(turns), turns.round())
    frames = np.concatenate([turns, (motion.positions[:, None] * _METRE).round()], axis=1).astype(int)
    return np.diff(frames, axis=0, prepend=0).astype(_FRAME.base).tobytes()


def _parse(content: bytes) -> tuple[Exercise, dict[Path, bytes]]:
    line, _, body = content.partition(b"\n")
    if len(content) > LARGEST or len(line) > _LONGEST_HEADER:
        raise KinesuitError(f"it is too large. With its sounds, it can be up to {LARGEST // 10**6} MB.")
    try:
        header = checked(json.loads(line), _Header)
    except (ValueError, RecursionError):
        raise KinesuitError("it is not an exercise.") from None

    end = frames_end = header.frames * _FRAME.itemsize
    sounds = {}
    for entry in header.sounds:
        start, end = end, end + entry.bytes
        name = _sound_name(body[start:end], entry.suffix)
        check_sound(name, body[start:end])
        sounds[data_folder() / "sounds" / name] = body[start:end]
    if end != len(body):
        raise KinesuitError("its length does not match its frames and sounds.")

    paths = {path.name: path for path in sounds}
    motion = _motion(header, body[:frames_end])
    milestones = table.read_timed_milestones(
        header, motion, lambda name: paths[check("sound", name, str, one_of(paths))]
    )
    return table.read_exercise(header, header.id, motion, milestones), sounds


def _motion(header: _Header, body: bytes) -> Motion:
    frames = np.frombuffer(body, _FRAME).cumsum(axis=0, dtype=np.int16)
    tracked = frozenset(
        check("tracked", name, Segment, one_of(list(Segment))) for name in header.tracked.split()
    )
    rotations = quaternion.from_rotation_vector(frames[:, :-1] / _RADIAN)
    return Motion(header.frame_time, rotations, frames[:, -1] / _METRE, tracked)
