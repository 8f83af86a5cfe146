"""An exercise as a TOML file that its author can edit, with any BVH and sounds beside it."""

import hashlib
import json
from functools import partial
from pathlib import Path, PureWindowsPath
from typing import Any

from kinesuit.coach.exercise import Exercise, table
from kinesuit.coach.exercise.key_poses import read_poses
from kinesuit.coach.exercise.posing import animate
from kinesuit.coach.exercise.sounds import read_sound
from kinesuit.errors import naming
from kinesuit.formats.fields import Fields
from kinesuit.formats.files import replacing
from kinesuit.formats.toml_file import read_toml
from kinesuit.motion.humanoid import load_motion, save_motion

_COMMENTS = {
    "format": "A Kinesuit exercise. Edit it freely, then run `kinesuit exercise check` on it.",
    "kind": 'One of "yoga", "tai chi" and "rehabilitation".',
    "description": 'If it can be done on either side, say which this is, with side = "left" or "right".',
    "motion": "One repetition, from standing to standing, without its holds.",
    "key_angles": "The angles that are judged, the most important first, and the degrees each may be off.\n"
    "# { less = 15, more = 30 } gives each way its own, and a way that is left out is no fault.",
    "milestone": "The expert reaches each milestone `time` seconds in, and stays for `hold` seconds.\n"
    '# To have the description spoken, record it beside this file and add sound = "name.wav".',
    "level": "Easiest first. Each scales the tolerances, the holds and the range of movement.",
}


def read(path: Path) -> Exercise:
    """Its id comes from the file's name."""
    with naming(path):
        return _parse(Fields(read_toml(path)), path)


def write(path: Path, exercise: Exercise) -> None:
    """The motion and sounds are named by their content, so a failure leaves an older exercise whole."""
    stem = table.id_for(path.stem)
    sounds = {m.sound: read_sound(m.sound) for m in exercise.milestones if m.sound}
    names = {sound: f"{stem}-{_digest(content)}{sound.suffix.lower()}" for sound, content in sounds.items()}
    values = table.to_table(exercise, names.__getitem__)
    fields, motion = Fields(values), exercise.motion
    table.read_exercise(fields, stem, motion, table.read_timed_milestones(fields, motion, lambda _: path))
    values["motion"] = f"{stem}-{_digest(motion.rotations.tobytes() + motion.positions.tobytes())}.bvh"

    save_motion(path.with_name(values["motion"]), motion)
    for sound, content in sounds.items():
        with replacing(path.with_name(names[sound])) as scratch:
            scratch.write_bytes(content)
    with replacing(path) as scratch:
        scratch.write_text(_as_toml(values), encoding="utf-8")


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:8]


def _parse(fields: Fields, path: Path) -> Exercise:
    table.check_format(fields)
    fields.allow(*table.KEYS, "motion", "milestone", "pose")
    find_sound = partial(_find_sound, path.parent)
    if "pose" not in fields:
        motion = load_motion(_beside(path.parent, fields, "motion"))
        milestones = table.read_timed_milestones(fields, motion, find_sound)
    elif "motion" in fields or "milestone" in fields:
        raise fields.error("use either [[pose]] tables, or motion and [[milestone]] tables, but not both.")
    else:
        poses, milestones = read_poses(fields, find_sound)
        motion = animate(poses)
    return table.read_exercise(fields, table.id_for(path.stem), motion, milestones)


def _beside(folder: Path, fields: Fields, key: str) -> Path:
    """The file that a key names, in any letter case. It must be in the exercise's folder, or below."""
    name = fields.text(key, 200)
    written, path = PureWindowsPath(name), folder
    if not written.anchor and ".." not in written.parts:
        for part in written.parts:
            entries = path.iterdir() if path.is_dir() else []
            alike = [entry for entry in entries if entry.name.casefold() == part.casefold()]
            path = alike[0] if len(alike) == 1 else path / part
        if path.is_file() and path.resolve().is_relative_to(folder.resolve()):
            return path
    raise fields.error(f"{key} is {name!r}, which is not a file in this exercise's folder.")


def _find_sound(folder: Path, fields: Fields) -> Path:
    path = _beside(folder, fields, "sound")
    read_sound(path)
    return path


def _as_toml(values: dict[str, Any]) -> str:
    def assignments(pairs: dict[str, Any]) -> str:
        return "".join(f"{key} = {inline(value)}\n" for key, value in pairs.items())

    def inline(value: Any) -> str:
        if isinstance(value, dict):
            return f"{{ {', '.join(assignments(value).splitlines())} }}"
        return json.dumps(value, ensure_ascii=False)

    plain, tables = "", ""
    for key, value in values.items():
        comment = f"\n# {_COMMENTS[key]}\n" if key in _COMMENTS else ""
        if isinstance(value, dict):
            tables += f"{comment}[{key}]\n{assignments(value)}"
        elif isinstance(value, list):
            tables += comment + "\n".join(f"[[{key}]]\n{assignments(item)}" for item in value)
        else:
            plain += comment + assignments({key: value})
    return (plain + tables).lstrip()
