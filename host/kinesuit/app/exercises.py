"""Making, checking and sharing exercises, and scoring files against them."""

import math
from collections.abc import Sequence
from pathlib import Path

from kinesuit.app.recording import recorded
from kinesuit.coach import authoring, scoring
from kinesuit.coach.authoring import trimming
from kinesuit.coach.authoring.advice import advice_on
from kinesuit.coach.exercise import Exercise, Kind, library, packing
from kinesuit.coach.exercise import file as exercise_file
from kinesuit.coach.exercise.library import copy_to_edit, listing, own_file, remove
from kinesuit.coach.scoring import Score
from kinesuit.errors import KinesuitError
from kinesuit.motion.humanoid import load_motion
from kinesuit.motion.pose import Motion
from kinesuit.sources.choice import Origin

__all__ = ["add", "check", "copy_to_edit", "export", "find", "listing", "new", "own_file", "remove", "score"]


def new(
    origin: Origin,
    name: str,
    kind: str,
    start: float,
    end: float | None,
    repetition: int | None,
    replace: bool,
) -> tuple[Exercise, Path, list[trimming.Span]]:
    """Returns it, its file, and the seconds of each repetition in it, if it holds several."""
    authoring.check_name(name)
    _check_unused(library.id_for(name), replace)  # now, and not after the take
    with recorded(origin, end) as take:
        motion = trimming.trim(take, start, math.inf if end is None else end)
        return _make(motion, name, kind, start, repetition, replace)


def _make(
    motion: Motion, name: str, kind: str, start: float, repetition: int | None, replace: bool
) -> tuple[Exercise, Path, list[trimming.Span]]:
    spans = trimming.find_repetitions(motion)
    if repetition:
        if repetition > len(spans):
            raise KinesuitError(
                f"Repetitions found: {len(spans)}. Choose one of those, or use --from and --to."
            )
        motion = trimming.trim(motion, *spans[repetition - 1])
    exercise = authoring.make_exercise(name, motion, kind=Kind(kind.replace("-", " ")))
    several = [(start + first, start + last) for first, last in spans if len(spans) > 1 and not repetition]
    return exercise, library.save(exercise, replace=replace), several


def check(wanted: Sequence[str]) -> tuple[list[tuple[Exercise, list[str]]], list[str]]:
    """Those named, or else all: each sound one with advice on it, and what is wrong with the others."""
    found, problems = ([], []) if wanted else library.listing()
    for name in wanted:
        try:
            found.append(find(name))
        except KinesuitError as error:
            problems.append(str(error))
    return [(exercise, list(advice_on(exercise))) for exercise in found], problems


def add(file: Path, replace: bool) -> tuple[Exercise, Path]:
    exercise = _read(file)
    _check_unused(exercise.id, replace)
    return exercise, library.save(exercise, replace=replace)


def export(wanted: str, out: Path | None) -> Path:
    exercise = find(wanted)
    packing.write(out := out or Path(exercise.id + packing.SUFFIX), exercise)
    return out


def score(expert: str, attempts: Sequence[Path]) -> list[tuple[Path, Score]]:
    """`expert` is a BVH file, or an exercise's id."""
    exercise, scores = _expert(expert), []
    for path in attempts:
        motion = load_motion(path)
        try:
            scores.append((path, scoring.score(exercise, motion)))
        except KinesuitError as reason:
            raise KinesuitError(f"{path} cannot be scored. {reason}") from None
    return scores


def _expert(expert: str) -> Exercise:
    path = Path(expert)
    if not (path.suffix or path.is_file()):
        return library.load(expert)
    return authoring.as_expert(load_motion(path), str(path))


def _check_unused(exercise_id: str, replace: bool) -> None:
    try:
        library.check_unused(exercise_id)
    except KinesuitError as error:
        if not replace:
            raise KinesuitError(f"{error} To overwrite it, add --replace.") from None


def find(wanted: str) -> Exercise:
    path = Path(wanted)
    return _read(path) if path.suffix[1:].isalpha() else library.load(wanted)


def _read(path: Path) -> Exercise:
    readers = {".toml": exercise_file.read, packing.SUFFIX: packing.read}
    if path.suffix.lower() not in readers:
        raise KinesuitError(
            f"{path} is not an .exercise or .toml file. "
            "To make an exercise from a motion, use `kinesuit exercise new NAME --source FILE`."
        )
    return readers[path.suffix.lower()](path)
