"""A BVH file in another form: a table, a glTF figure or an OpenSim motion."""

import math
from dataclasses import replace
from pathlib import Path

import numpy as np

from kinesuit.errors import KinesuitError
from kinesuit.formats import spreadsheet
from kinesuit.formats.files import check_apart, write_file
from kinesuit.motion import STANDARD_HEIGHT, angles, bvh
from kinesuit.motion.anatomy import SEGMENTS
from kinesuit.motion.gltf.writer import to_glb
from kinesuit.motion.humanoid import load_motion
from kinesuit.motion.pose import Motion
from kinesuit.motion.quaternion import Array
from kinesuit.motion.skeleton import FRAMES_AT_A_TIME, Clip
from kinesuit.observer import NOBODY, Observer
from kinesuit.relay.opensim import write_mot

MOST_RESAMPLED_FRAMES = 500_000


def export(
    file: Path,
    what: str | None,
    out: Path,
    observer: Observer = NOBODY,
    rate: float | None = None,
    height: float | None = None,
    in_place: bool = False,
) -> int:
    """By the suffix of `out`. `what` is a table's: `positions`, or else angles. Returns how many frames."""
    check_apart([out], [file])
    suffix = out.suffix.lower()
    if suffix not in (".glb", ".mot", ".csv", ""):
        raise KinesuitError(f"Cannot write a {out.suffix} file. The name must end in .csv, .glb or .mot.")
    if suffix in (".csv", ""):
        if height or in_place:
            raise KinesuitError("--height and --in-place are for a .glb or a .mot.")
        columns = (_positions if what == "positions" else _angles)(file, rate, observer)
        spreadsheet.write_columns(out, columns, decimals=6)
        return len(columns["t"])
    if what:
        raise KinesuitError("--what is for a .csv.")
    motion = _motion(file, rate)
    if height:
        motion = replace(motion, size=height / STANDARD_HEIGHT)
    if in_place:
        motion = replace(motion, positions=motion.positions * [0, 0, 1])
    if suffix == ".glb":
        write_file(out, to_glb(motion, file.stem))
    else:
        write_mot(out, motion)
    if inferred := [segment for segment in SEGMENTS if segment not in motion.tracked]:
        observer.tell(f"Inferred, not measured: {', '.join(inferred)}.")
    return len(motion)


def _positions(file: Path, rate: float | None, observer: Observer) -> dict[str, Array]:
    clip = bvh.read(file)
    if rate:
        clip = Clip(clip.skeleton, 1 / rate, *_resampled(clip, rate))
    positions = np.concatenate([part.to_world()[1] for part in clip.in_parts()])
    if clip.skeleton.spellings:
        example = next(iter(clip.skeleton.spellings))
        observer.tell(f"{file.name} is not UTF-8, so some letters are given by number, as in {example}.")
    names = (f"{name}.{axis}" for name in clip.skeleton.names for axis in "xyz")
    return {"t": clip.times, **dict(zip(names, positions.reshape(len(clip), -1).T, strict=True))}


def _angles(file: Path, rate: float | None, observer: Observer) -> dict[str, Array]:
    motion = _motion(file, rate)
    pieces = np.array_split(motion.rotations, len(motion) // FRAMES_AT_A_TIME + 1)
    parts = [{name: np.degrees(a) for name, a in angles.joint_angles(piece).items()} for piece in pieces]
    if inferred := angles.inferred_angles(motion.tracked):
        observer.tell(f"Inferred, not measured: {', '.join(inferred)}.")
    return {"t": motion.times, **{name: np.concatenate([part[name] for part in parts]) for name in parts[0]}}


def _motion(file: Path, rate: float | None) -> Motion:
    motion = load_motion(file)
    return Motion(1 / rate, *_resampled(motion, rate), motion.tracked, motion.size) if rate else motion


def _resampled(frames: Clip | Motion, rate: float) -> tuple[Array, Array]:
    """Rotations and places at its true speed, ending within half a frame of when it did."""
    if not frames.duration * rate < MOST_RESAMPLED_FRAMES:
        raise KinesuitError(f"{rate:g} frames a second would pass the limit of {MOST_RESAMPLED_FRAMES:,}.")
    times = np.arange(round(frames.duration * rate) + 1) / rate
    parts = map(frames.sample, np.array_split(times, math.ceil(len(times) / FRAMES_AT_A_TIME)))
    rotations, places = map(np.concatenate, zip(*parts, strict=True))
    return rotations, places
