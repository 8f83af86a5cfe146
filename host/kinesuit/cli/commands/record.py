from dataclasses import replace
from pathlib import Path

import click

from kinesuit import app
from kinesuit.cli.options.source import source_options
from kinesuit.cli.options.values import NEW_FILE, check_suffix
from kinesuit.sources.choice import SourceChoice


@click.command("record")
@click.option("--out", type=NEW_FILE, metavar="TAKE.bvh", help="Save the body's motion.")
@click.option("--raw", type=NEW_FILE, metavar="RAW.csv[.gz]", help="Save the sensors' samples, for `replay`.")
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
    check_suffix(out, "--out", ".bvh")
    check_suffix(raw, "--raw", ".csv", ".csv.gz")
    origin = source.find()
    app.recording.check_outputs(origin, *filter(None, (out, raw)))
    if raw:
        app.recording.save_samples(origin, raw, seconds)
        click.echo(f"{raw}: raw samples")
        origin = replace(source, name=str(raw)).find()
    if out:
        duration, segments = app.recording.save_take(origin, out, seconds)
        click.echo(f"{out}: {duration:.1f} s of {segments} segments")
