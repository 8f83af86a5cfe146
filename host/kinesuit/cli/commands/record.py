from dataclasses import replace
from pathlib import Path

import click

from kinesuit import app
from kinesuit.cli.options.source import source_options
from kinesuit.formats.files import check_writable
from kinesuit.sources.choice import SourceChoice

_FILE = click.Path(dir_okay=False, path_type=Path)


@click.command("record")
@click.option("--out", type=_FILE, metavar="TAKE.bvh", help="Save the body's motion.")
@click.option("--raw", type=_FILE, metavar="RAW.csv[.gz]", help="Save the sensors' samples, for `replay`.")
@click.option(
    "--seconds",
    type=click.FloatRange(0, 7200, min_open=True),
    help="How long to record a live source, once calibrated.  [default: until Ctrl-C]",
)
@source_options
def command(source: SourceChoice, out: Path | None, raw: Path | None, seconds: float | None) -> None:
    """Record a take as BVH, or raw samples, without a window."""
    if not out and not raw:
        raise click.UsageError("Give --out TAKE.bvh, --raw RAW.csv, or both.")
    if out and out.suffix.lower() != ".bvh":
        raise click.BadParameter("the name must end in .bvh", param_hint="--out")
    if raw and not raw.name.lower().endswith((".csv", ".csv.gz")):
        raise click.BadParameter("the name must end in .csv or .csv.gz", param_hint="--raw")
    origin = source.find()
    for path in filter(None, (out, raw)):
        if path.exists() and origin.path.exists() and path.samefile(origin.path):
            raise click.UsageError(f"{path} is the source, and would be overwritten. Give another name.")
        check_writable(path)
    if raw:
        app.recording.save_samples(origin, raw, seconds)
        click.echo(f"{raw}: raw samples")
        origin = replace(source, name=str(raw)).find()
    if out:
        motion = app.recording.save_take(origin, out, seconds)
        click.echo(f"{out}: {motion.duration:.1f} s of {len(motion.tracked)} segments")
