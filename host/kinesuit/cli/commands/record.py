from dataclasses import replace
from pathlib import Path

import click

from kinesuit.cli.options.source import source_options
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
    from kinesuit.cli.raw_capture import capture
    from kinesuit.cli.takes import record_take
    from kinesuit.formats.files import check_writable
    from kinesuit.link.recording import is_recording
    from kinesuit.motion.humanoid import save_motion

    if not out and not raw:
        raise click.UsageError("Give --out TAKE.bvh, --raw RAW.csv, or both.")
    if out and out.suffix.lower() != ".bvh":
        raise click.BadParameter("the name must end in .bvh", param_hint="--out")
    if raw and not is_recording(raw):
        raise click.BadParameter("the name must end in .csv or .csv.gz", param_hint="--raw")
    for path in filter(None, (out, raw)):
        if path.exists() and source.path.exists() and path.samefile(source.path):
            raise click.UsageError(f"{path} is the source, and would be overwritten. Give another name.")
        check_writable(path)
    source = source.never_simulated_unasked()
    if raw:
        capture(source, raw, seconds)
        click.echo(f"{raw}: raw samples")
        source = replace(source, name=str(raw))
    if out:
        motion = record_take(source, seconds)
        save_motion(out, motion)
        click.echo(f"{out}: {motion.duration:.1f} s of {len(motion.tracked)} segments")
