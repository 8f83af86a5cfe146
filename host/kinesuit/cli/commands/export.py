"""`kinesuit export`"""

from pathlib import Path

import click

from kinesuit.errors import KinesuitError


@click.command("export", short_help="Turn a BVH file into a table of joint positions or angles.")
@click.argument("file", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option(
    "--what",
    type=click.Choice(["positions", "angles"], case_sensitive=False),
    default="angles",
    show_default=True,
    help="Any skeleton's world positions, in the file's own names, units and axes; "
    "or a humanoid's clinical angles, in degrees.",
)
@click.option(
    "--out", type=click.Path(dir_okay=False, path_type=Path), required=True, help="The CSV to write."
)
def command(file: Path, what: str, out: Path) -> None:
    """Write FILE, a BVH file, as CSV: a row a frame, starting with `t` in seconds."""
    import numpy as np

    from kinesuit.formats import spreadsheet
    from kinesuit.motion import angles, bvh, humanoid

    if out.exists() and out.samefile(file):
        raise KinesuitError(f"--out would overwrite {file}. Give the CSV another name.")
    if what == "positions":
        clip = bvh.read(file)
        _, positions = clip.to_world()
        names = (f"{name}.{axis}" for name in clip.skeleton.names for axis in "xyz")
        columns = {"t": clip.times, **dict(zip(names, positions.reshape(len(clip), -1).T, strict=True))}
    else:
        motion = humanoid.load_motion(file)
        degrees = {name: np.degrees(angle) for name, angle in angles.joint_angles(motion.rotations).items()}
        columns = {"t": motion.times, **degrees}
        if inferred := [name for name in degrees if not angles.ANGLES[name].segments <= motion.tracked]:
            click.echo(f"Inferred, not measured: {', '.join(inferred)}.", err=True)
    spreadsheet.write_columns(out, columns, decimals=6)
    click.echo(f"Wrote {len(columns['t']):,} frames of {what} to {out}", err=True)
