"""An exercise's words and numbers as a table, which both its file and its packed form hold."""

import math
import re
import unicodedata
from collections.abc import Callable, Sequence
from itertools import pairwise
from pathlib import Path
from typing import Any

from kinesuit.coach.exercise import DEFAULT_LEVELS, Exercise, KeyAngle, Kind, Level, Milestone, Side
from kinesuit.errors import KinesuitError
from kinesuit.formats.fields import Fields, suggestion
from kinesuit.motion.angles import ANGLES
from kinesuit.motion.pose import Motion

FORMAT = 2
"""Format 2 adds tolerances with a direction."""
KEYS = ("format", "name", "kind", "description", "side", "sets", "repetitions", "key_angles", "level")
MILESTONE_KEYS = ("name", "description", "hold", "sound")
LONGEST_NAME, LONGEST_DESCRIPTION = 80, 1000
LONGEST_SECONDS = 600
MOST_FRAMES = 120_001
MOST_MILESTONES = 200

_WAYS = ("less", "more")
_LONGEST_ID = 48
_WINDOWS_DEVICE = re.compile(r"con|prn|aux|nul|(com|lpt)\d")

SoundFinder = Callable[[Fields], Path]


def id_for(name: str) -> str:
    """Words joined by hyphens, safe as a file's name on every system. An id is its own id."""
    words = re.findall(r"[^\W_]+", unicodedata.normalize("NFKC", unicodedata.normalize("NFKC", name).lower()))
    joined = "-".join(words)[:_LONGEST_ID].rstrip("-") or "exercise"
    return f"{joined}-exercise" if _WINDOWS_DEVICE.fullmatch(joined) else joined


def check_id(exercise_id: str) -> str:
    if exercise_id != id_for(exercise_id):
        raise KinesuitError(f"id must be lower-case words joined by hyphens, not {exercise_id!r:.60}.")
    return exercise_id


def check_format(fields: Fields) -> None:
    if (version := fields.count("format", 1000)) > FORMAT:
        raise fields.error(f"format is {version}, and this Kinesuit reads up to {FORMAT}. Update Kinesuit.")


def read_milestone(fields: Fields, time: float, find_sound: SoundFinder) -> Milestone:
    return Milestone(
        time,
        fields.text("name", LONGEST_NAME),
        fields.text("description", LONGEST_DESCRIPTION),
        fields.number("hold", 0, 3000, 0),
        find_sound(fields) if "sound" in fields else None,
    )


def read_timed_milestones(fields: Fields, motion: Motion, find_sound: SoundFinder) -> list[Milestone]:
    milestones = []
    for table in fields.tables("milestone", MOST_MILESTONES):
        table.allow("time", *MILESTONE_KEYS)
        # The motion's length is quoted to a hundredth of a second, and that must be a valid time.
        time = min(table.number("time", 0, round(motion.duration + 0.005, 2)), motion.duration)
        milestones.append(read_milestone(table, time, find_sound))
    return sorted(milestones, key=lambda milestone: milestone.time)


def read_exercise(
    fields: Fields, exercise_id: str, motion: Motion, milestones: Sequence[Milestone]
) -> Exercise:
    if not 0 < motion.duration <= LONGEST_SECONDS + motion.frame_time or len(motion) > MOST_FRAMES:
        raise fields.error(
            f"motion must have 2 to {MOST_FRAMES:,} frames and last up to {LONGEST_SECONDS} s."
        )
    if not milestones:
        raise fields.error("there is no milestone. Add a [[milestone]], or give a [[pose]] a description.")
    for first, second in pairwise(milestones):
        if first.time == second.time:
            raise fields.error(f"the milestones {first.name} and {second.name} have the same time.")
    return Exercise(
        id=check_id(exercise_id),
        name=fields.text("name", LONGEST_NAME),
        kind=Kind(fields.choice("kind", list(Kind))),
        description=fields.text("description", LONGEST_DESCRIPTION, ""),
        motion=motion,
        milestones=tuple(milestones),
        key_angles=_key_angles(fields.table("key_angles")),
        side=Side(fields.choice("side", list(Side))) if "side" in fields else None,
        sets=fields.count("sets", 100, 1),
        repetitions=fields.count("repetitions", 1000, 1),
        levels=tuple(map(_level, fields.tables("level", 20))) or DEFAULT_LEVELS,
    )


def to_table(exercise: Exercise, name_sound: Callable[[Path], str]) -> dict[str, Any]:
    """Numbers are rounded, so that reading a table and writing it again changes nothing.

    It has the oldest format that can hold it, since the store knows an exercise by the hash of this table.
    """
    return {
        "format": 1 if all(key.less == key.more for key in exercise.key_angles) else FORMAT,
        "name": exercise.name,
        "kind": exercise.kind.value,
        "description": exercise.description,
        **({"side": exercise.side.value} if exercise.side else {}),
        "sets": exercise.sets,
        "repetitions": exercise.repetitions,
        "key_angles": {key.name: _tolerance(key) for key in exercise.key_angles},
        "milestone": [
            {"time": _tidy(m.time), "name": m.name, "description": m.description, "hold": _tidy(m.hold)}
            | ({"sound": name_sound(m.sound)} if m.sound else {})
            for m in exercise.milestones
        ],
        "level": [
            {
                "name": level.name,
                "tolerance_scale": _tidy(level.tolerance_scale),
                "hold_scale": _tidy(level.hold_scale),
                "range_scale": _tidy(level.range_scale),
            }
            for level in exercise.levels
        ],
    }


def _tidy(number: float) -> float:
    rounded = round(float(number), 4)
    return int(rounded) if rounded.is_integer() else rounded


def _tolerance(key: KeyAngle) -> float | dict[str, float]:
    ways = {way: _tidy(math.degrees(getattr(key, way))) for way in _WAYS if getattr(key, way) < math.inf}
    return ways["less"] if key.less == key.more else ways


def _read_tolerance(fields: Fields, key: str) -> list[float]:
    """One number for both ways, or a table in which a way that is left out is no fault."""
    if not fields.is_table(key):
        return [math.radians(fields.number(key, 0.1, 900))] * 2
    ways = fields.table(key)
    ways.allow(*_WAYS)
    if not list(ways):
        raise ways.error("give less, more or both, such as { less = 15 }.")
    return [math.radians(ways.number(way, 0.1, 900)) if way in ways else math.inf for way in _WAYS]


def _key_angles(fields: Fields) -> tuple[KeyAngle, ...]:
    keys: dict[str, KeyAngle] = {}
    for key in fields:
        names = [name for name in (key, f"left_{key}", f"right_{key}") if name in ANGLES]
        if not names:
            raise fields.error(f"{key!r:.60} is not an angle.{suggestion(key, ANGLES)}")
        tolerance = _read_tolerance(fields, key)
        keys |= {name: KeyAngle(name, *tolerance) for name in names if name == key or name not in fields}
    if not keys:
        raise fields.error("name at least one angle and its tolerance, such as knee_flexion = 10.")
    return tuple(keys.values())


def _level(fields: Fields) -> Level:
    fields.allow("name", "tolerance_scale", "hold_scale", "range_scale")
    return Level(
        fields.text("name", LONGEST_NAME),
        fields.number("tolerance_scale", 0.1, 5, 1),
        fields.number("hold_scale", 0, 10, 1),
        fields.number("range_scale", 0.1, 1, 1),
    )
