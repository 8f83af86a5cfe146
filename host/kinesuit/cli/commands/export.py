from pathlib import Path

import click

from kinesuit import app
from kinesuit.cli.options.values import EXISTING_FILE, NEW_FILE, one_of
from kinesuit.cli.terminal.observer import TERMINAL


@click.command("export", short_help="Turn a BVH file into a table of joint positions or angles.")
@click.argument("file", type=EXISTING_FILE)
@click.option(
    "--what",
    type=one_of("positions", "angles"),
    default="angles",
    show_default=True,
    help="Any skeleton's world positions, in the file's own names, units and axes; "
    "or a humanoid's clinical angles, in degrees.",
)
@click.option("--out", type=NEW_FILE, required=True, help="The CSV to write.")
def command(file: Path, what: str, out: Path) -> None:
    """Write FILE, a BVH file, as CSV: a row a frame, starting with `t` in seconds."""
    frames = app.converting.export(file, what, out, TERMINAL)
    click.echo(f"Wrote {frames:,} frames of {what} to {out}", err=True)
