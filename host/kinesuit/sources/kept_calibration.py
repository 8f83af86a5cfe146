"""A guided calibration, kept in a file beside the raw recording in which it was made."""

from pathlib import Path
from typing import Annotated

import numpy as np
from msgspec import Struct

from kinesuit.errors import KinesuitError, naming
from kinesuit.formats.fields import checked, number, one_of, tables, version
from kinesuit.formats.files import write_file
from kinesuit.formats.toml_file import read_toml
from kinesuit.formats.toml_writer import as_toml
from kinesuit.link.segments import Segment
from kinesuit.motion import quaternion
from kinesuit.motion.ability import BENDABLE, MOST_BEND, STILL_POSES, Ability
from kinesuit.motion.body import Calibration

FORMAT = 1

_Part = Annotated[float, number(-1, 1)]


class _Bend(Struct):
    joint: Annotated[str, one_of(BENDABLE)]
    degrees: Annotated[float, number(0, MOST_BEND)]


class _Sensor(Struct):
    segment: Annotated[Segment, one_of(list(Segment))]
    w: _Part
    x: _Part
    y: _Part
    z: _Part
    doubt: Annotated[float, number(0, 180)] = 0.0


class _Kept(Struct):
    format: Annotated[int, version(FORMAT)]
    still_at: Annotated[float, number(0, 1e6)]
    pose: Annotated[str, one_of(STILL_POSES)]
    sensor: Annotated[list[_Sensor], tables(len(Segment))]
    bent: Annotated[list[_Bend], tables(len(BENDABLE))] = []


def beside(recording: Path) -> Path:
    return Path(f"{recording}.calibration.toml")


def keep(recording: Path, calibration: Calibration) -> None:
    """Its time must be on the recording's clock."""
    path = beside(recording)
    sensors = [
        {
            "segment": segment.value,
            **dict(zip("wxyz", mount.round(6).tolist(), strict=True)),
            "doubt": round(float(np.degrees(calibration.doubts.get(segment, 0))), 1),
        }
        for segment, mount in calibration.mounts.items()
    ]
    bends = [{"joint": joint, "degrees": degrees} for joint, degrees in calibration.ability.bends.items()]
    values = {"format": FORMAT, "still_at": round(calibration.time, 3), "pose": calibration.ability.pose}
    write_file(path, as_toml(path, values | {"bent": bends, "sensor": sensors}, {}), keep_earlier=False)


def kept_with(recording: Path) -> Calibration | None:
    """It has no facings, which belong to one run of the firmware."""
    if not (path := beside(recording)).exists():
        return None
    with naming(path.name):
        kept = checked(read_toml(path), _Kept)
        mounts = {
            each.segment: quaternion.normalise([each.w, each.x, each.y, each.z]) for each in kept.sensor
        }
        if not mounts or not all(mount.any() for mount in mounts.values()):
            raise KinesuitError(
                "it needs a [[sensor]] table for each sensor, with a w, x, y or z that is not 0."
            )
    ability = Ability(kept.pose, {bend.joint: bend.degrees for bend in kept.bent})
    return Calibration(
        kept.still_at, {}, mounts, ability, {s.segment: np.radians(s.doubt) for s in kept.sensor}
    )
