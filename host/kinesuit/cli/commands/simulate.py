from pathlib import Path
from typing import Any

import click

from kinesuit import app
from kinesuit.cli.options.values import EXISTING_FILE, NEW_FILE, check_suffix, one_of
from kinesuit.link.segments import Segment
from kinesuit.sim import mishap


@click.command("simulate")
@click.argument("file", metavar="MOTION.bvh", type=EXISTING_FILE)
@click.option("--out", required=True, type=NEW_FILE, metavar="RAW.csv")
@click.option(
    "--sensor",
    "sensors",
    multiple=True,
    type=one_of(*map(str, Segment)),
    metavar="SEGMENT",
    help="Repeat for each sensor.  [default: the ten standard ones]",
)
@click.option(
    "--rate", type=click.IntRange(25, 1000), default=100, show_default=True, help="Samples a second."
)
@click.option("--magnetometer/--no-magnetometer", default=True, show_default=True)
@click.option(
    "--disturbance", type=click.IntRange(0, 200), default=0, help="µT of stray field near the floor."
)
@click.option(
    "--trouble",
    "troubles",
    multiple=True,
    metavar=mishap.FORM,
    help=f"Something that goes wrong with a sensor, and the seconds for which: {', '.join(mishap.KINDS)}. "
    "Repeat for each.",
)
@click.option("--seed", type=click.IntRange(0), default=0, help="Picks the mountings, biases and noise.")
def command(out: Path, **options: Any) -> None:
    """Make a simulated raw recording from any humanoid BVH.

    The virtual wearer first stands still and makes the calibration movement.
    """
    check_suffix(out, "--out", ".csv", ".csv.gz")
    start, end = app.converting.simulate(out=out, **options)
    click.echo(f"{out}: {end:.1f} s, simulated. The motion starts at {start:.2f} s.")
