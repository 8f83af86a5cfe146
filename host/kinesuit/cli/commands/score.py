"""`kinesuit score`"""

import json
from pathlib import Path
from typing import TYPE_CHECKING

import click

from kinesuit.errors import KinesuitError

if TYPE_CHECKING:
    from kinesuit.coach.exercise import Exercise
    from kinesuit.coach.scoring import Score, Stretch

_FINDINGS_SHOWN = 3


@click.command("score", short_help="Score BVH files against an expert, as the coach does.")
@click.argument(
    "attempts", nargs=-1, required=True, type=click.Path(exists=True, dir_okay=False, path_type=Path)
)
@click.option("--expert", required=True, metavar="FILE|ID", help="A BVH file, or an exercise's id.")
@click.option("--json", "as_json", is_flag=True, help="Print a JSON list, in the order of the files.")
def command(attempts: tuple[Path, ...], expert: str, as_json: bool) -> None:
    """Score each of ATTEMPTS, a BVH file of one repetition, for form, timing and smoothness (0 to 100)."""
    from kinesuit.coach.scoring import score
    from kinesuit.motion.humanoid import load_motion

    exercise = _exercise(expert)
    scores = []
    for path in attempts:
        motion = load_motion(path)
        try:
            scores.append((path, score(exercise, motion)))
        except KinesuitError as reason:
            raise KinesuitError(f"{path} cannot be scored. {reason}") from None
    if as_json:
        click.echo(
            json.dumps([{"file": str(p), "score": s.form, **s.to_data()} for p, s in scores], indent=2)
        )
    else:
        click.echo("\n".join(_table(scores)))


def _exercise(expert: str) -> "Exercise":
    from kinesuit.coach.exercise import library
    from kinesuit.coach.scoring import exercise_from_motion
    from kinesuit.coach.scoring.alignment import check_length
    from kinesuit.motion.humanoid import load_motion

    path = Path(expert)
    if not (path.suffix or path.is_file()):
        return library.load(expert)
    motion = load_motion(path)
    check_length(motion, str(path))
    return exercise_from_motion(motion, path.stem)


def _table(scores: list[tuple[Path, "Score"]]) -> list[str]:
    lines = [" Form  Timing  Smoothness  Euler distance  Attempt"]
    for path, score in scores:
        lines.append(_row(score, f"{path}{' (mirror image)' if score.mirrored else ''}"))
        lines += [_row(stretch, f"  {stretch.name}") for stretch in score.stretches]
        lines += [f"   - {f.text} {f.advice}" for f in score.findings[:_FINDINGS_SHOWN]]
        lines.append("")
    return lines[:-1]


def _row(part: "Score | Stretch", name: str) -> str:
    return f"{part.form:5.0f}{part.timing:8.0f}{part.smoothness:12.0f}{part.euler_distance:15.1f}°  {name}"
