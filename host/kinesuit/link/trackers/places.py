"""Where each tracker's sensors are worn. Trackers cannot store that, so the host does."""

from collections.abc import Mapping
from pathlib import Path
from typing import Annotated

from msgspec import Meta, Struct

from kinesuit.errors import KinesuitError, naming
from kinesuit.folders import data_folder
from kinesuit.formats.fields import checked, one_of, tables, text, version
from kinesuit.formats.files import write_file
from kinesuit.formats.toml_file import read_toml
from kinesuit.link.segments import Segment

FORMAT = 1

SensorId = tuple[str, int]
"""A tracker's MAC address, or its IP address and port if it gives none; and a sensor's number on it."""


class _Sensor(Struct):
    tracker: Annotated[str, text(40)]
    number: Annotated[int, Meta(ge=0, le=255, description="a whole number from 0 to 255")]
    segment: Annotated[Segment, one_of(list(Segment))]


class _Places(Struct):
    format: Annotated[int, version(FORMAT)]
    sensor: Annotated[list[_Sensor], tables(len(Segment))] = []


def places_file() -> Path:
    return data_folder() / "trackers.toml"


def load_places() -> dict[SensorId, Segment]:
    if not (path := places_file()).exists():
        return {}
    with naming(path):
        sensors = checked(read_toml(path), _Places).sensor
        places = {(each.tracker.upper(), each.number): each.segment for each in sensors}
        if len(set(places.values())) < len(sensors):
            raise KinesuitError("a sensor or a segment is given twice.")
    return places


def remember_places(new: Mapping[SensorId, Segment]) -> None:
    """Any other sensor keeps its segment, unless one of these takes it."""
    from kinesuit.formats.toml_writer import as_toml

    kept = {sensor: segment for sensor, segment in load_places().items() if segment not in new.values()}
    sensors = [
        {"tracker": tracker, "number": number, "segment": segment.value}
        for (tracker, number), segment in {**kept, **new}.items()
    ]
    path = places_file()
    write_file(path, as_toml(path, {"format": FORMAT, "sensor": sensors}, {}), keep_earlier=False)
