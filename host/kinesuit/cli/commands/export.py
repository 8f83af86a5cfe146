from pathlib import Path

import click

from kinesuit import app
from kinesuit.cli.options.source import height_in_metres
from kinesuit.cli.options.values import EXISTING_FILE, NEW_FILE, one_of
from kinesuit.cli.terminal.observer import TERMINAL


@click.command("export", short_help="Turn a BVH file into a table, a glTF figure or an OpenSim motion.")
@click.argument("file", type=EXISTING_FILE)
@click.option(
    "--what",
    type=one_of("positions", "angles"),
    help="For a .csv: any skeleton's world positions, in the file's own names, units and axes; "
    "or a humanoid's clinical angles, in degrees.  [default: angles]",
)
@click.option("--out", type=NEW_FILE, required=True, help="The .csv, .glb or .mot to write.")
@click.option("--rate", type=click.FloatRange(1, 1000), help="Frames a second.  [default: the file's]")
@click.option(
    "--height",
    metavar="HEIGHT",
    callback=height_in_metres,
    help="The wearer's, in metres or centimetres, for a .glb or .mot.  [default: a take's own, or 1.75]",
)
@click.option("--in-place", is_flag=True, help="Keep the pelvis over the origin, in a .glb or .mot.")
def command(
    file: Path, what: str | None, out: Path, rate: float | None, height: float | None, in_place: bool
) -> None:
    """Write FILE, a BVH file, as the suffix of --out says.

    A .csv has a row a frame, starting with `t` in seconds. A .glb is a skinned, animated figure. A .mot has
    the coordinates of OpenSim's Rajagopal model.
    """
    frames = app.exporting.export(file, what, out, TERMINAL, rate, height, in_place)
    click.echo(f"Wrote {frames:,} frames to {out}", err=True)
