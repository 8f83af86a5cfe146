"""Reading a BVH file: its frames, and what they mean for each joint."""

import logging
import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

import numpy as np

from kinesuit.errors import KinesuitError
from kinesuit.motion import quaternion
from kinesuit.motion.bvh.hierarchy import MAX_NUMBER, Channel, number, read_hierarchy
from kinesuit.motion.quaternion import Array
from kinesuit.motion.skeleton import FRAMES_AT_A_TIME, Clip, Skeleton

MAX_MEGABYTES = 500
MAX_JOINT_FRAMES = 20_000_000
"""Joints times frames: over three hours of the standard body at 100 Hz."""
MIN_FRAME_TIME = 1e-5

_log = logging.getLogger(__name__)

Line = tuple[int, str]


def read(path: Path) -> Clip:
    """Position channels replace a joint's offset. The rows are believed over the stated frame count."""
    try:
        if path.stat().st_size > MAX_MEGABYTES * 1e6:
            raise KinesuitError(f"it is larger than {MAX_MEGABYTES} MB")
        with path.open(encoding="utf-8-sig", errors="surrogateescape") as file:
            lines = ((line, text) for line, text in enumerate(file, 1) if text.strip(" \t\n\0\x1a"))
            skeleton, channels = read_hierarchy(lines)
            stated_frames, frame_time = _timing(lines)
            columns = sum(map(len, channels))
            values = np.concatenate([_values(rows, columns) for rows in _rows(lines, len(skeleton), columns)])
        if len(values) < stated_frames - 1:
            _log.warning("%s may be cut short: it holds %d of %d frames.", path, len(values), stated_frames)
        if not len(values):
            return Clip.at_rest(skeleton, frame_time)
        return clip_of(skeleton, channels, frame_time, values)
    except KinesuitError as problem:
        raise KinesuitError(f"Cannot read {path}: {problem}.") from None
    except OSError as problem:
        raise KinesuitError(f"Cannot read {path}: {problem.strerror}.") from None


def _timing(lines: Iterator[Line]) -> tuple[float, float]:
    _, frames = _field(lines, "Frames")
    line, frame_time = _field(lines, "Frame Time")
    if frame_time >= MIN_FRAME_TIME:
        return frames, frame_time
    if frames > 1:
        raise KinesuitError(f"line {line}: the frame time must be at least {MIN_FRAME_TIME:.5f} seconds")
    return frames, 1 / 30  # A single pose often states none.


def _field(lines: Iterator[Line], label: str) -> tuple[int, float]:
    line, text = next(lines, (0, ""))
    match = re.fullmatch(label.replace(" ", r"\s*") + r"[\s:]+(\S+)", text.strip()[:200], re.IGNORECASE)
    if not match:
        raise KinesuitError(f"{f'line {line}' if line else 'at the end'}: expected '{label}:' and a number")
    return line, number(match[1], line)


def _rows(lines: Iterator[Line], joints: int, columns: int) -> Iterator[list[Line]]:
    """Some at a time. A recorder that is stopped can leave half a last row, which is dropped."""
    rows: list[Line] = []
    for count, (line, text) in enumerate(lines, 1):
        if count * joints > MAX_JOINT_FRAMES:
            raise KinesuitError(f"line {line}: joints times frames come to more than {MAX_JOINT_FRAMES:,}")
        rows.append((line, text.replace(",", ".").rstrip("\0")))
        if len(rows) > FRAMES_AT_A_TIME:
            yield rows[:-2]
            rows = rows[-2:]
    if len(rows) > 1 and len(rows[-1][1].rstrip("+-.eE").split()) < columns == len(rows[0][1].split()):
        _log.warning("Line %d is half a frame, and is left out.", rows.pop()[0])
    yield rows


def _values(rows: list[Line], columns: int) -> Array:
    """(frames, columns)"""
    if any(text.strip() for _, text in rows):
        with suppress(ValueError):
            values = np.loadtxt((text for _, text in rows), ndmin=2, comments=None)
            if values.shape[1] == columns and (np.abs(values) <= MAX_NUMBER).all():
                return values
    # Word by word is slower, but can name the line at fault.
    return np.array([_frame(line, text, columns) for line, text in rows]).reshape(len(rows), columns)


def _frame(line: int, text: str, columns: int) -> Array:
    words = text.split()
    if len(words) != columns:
        raise KinesuitError(f"line {line}: there are {len(words)} values for {columns} channels")
    return np.array([number(word, line) for word in words])


def clip_of(skeleton: Skeleton, channels: list[list[Channel]], frame_time: float, values: Array) -> Clip:
    rotations = np.tile(quaternion.IDENTITY, (len(values), len(skeleton), 1))
    translations = np.tile(skeleton.offsets, (len(values), 1, 1))
    columns = ((joint, *channel) for joint, own in enumerate(channels) for channel in own)
    for (joint, kind, axis), column in zip(columns, values.T, strict=True):
        if kind == "position":
            translations[:, joint, axis] = column
        elif kind == "rotation":
            turn = quaternion.about(np.eye(3)[axis], np.radians(column))
            rotations[:, joint] = quaternion.multiply(rotations[:, joint], turn)
        elif not np.allclose(column, 1, atol=1e-3):
            raise KinesuitError(
                f"joint {skeleton.names[joint][:40]!r} is scaled; export it with a scale of 1"
            )
    return Clip(skeleton, frame_time, rotations, translations)
