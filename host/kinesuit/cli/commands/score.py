import json
from pathlib import Path
from typing import TYPE_CHECKING

import click

from kinesuit import app
from kinesuit.cli.options.values import EXISTING_FILE

if TYPE_CHECKING:
    from kinesuit.coach.scoring import Score, Stretch

_FINDINGS_SHOWN = 3


@click.command("score", short_help="Score BVH files against an expert, as the coach does.")
@click.argument("attempts", nargs=-1, required=True, type=EXISTING_FILE)
@click.option("--expert", required=True, metavar="FILE|ID", help="A BVH file, or an exercise's id.")
@click.option("--json", "as_json", is_flag=True, help="Print a JSON list, in the order of the files.")
def command(attempts: tuple[Path, ...], expert: str, as_json: bool) -> None:
    """Score each of ATTEMPTS, a BVH file of one repetition, for form, timing and smoothness (0 to 100)."""
    scores = app.exercises.score(expert, attempts)
    if as_json:
        click.echo(
            json.dumps([{"file": str(p), "score": s.form, **s.to_data()} for p, s in scores], indent=2)
        )
    else:
        click.echo("\n".join(_table(scores)))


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
