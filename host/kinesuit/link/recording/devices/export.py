"""Reads all that a device or app exported as one recording."""

from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, nullcontext
from itertools import count
from pathlib import Path

import numpy as np

from kinesuit.errors import KinesuitError, naming
from kinesuit.formats.spreadsheet import NoHeaderError
from kinesuit.link.recording import HEADER, ROWS_A_PIECE, Recording
from kinesuit.link.recording.devices.files import ExportedFile, files_of
from kinesuit.link.recording.devices.header import family_of
from kinesuit.link.recording.devices.placing import place
from kinesuit.link.recording.devices.sensor import TURNING, DeviceSensor
from kinesuit.link.recording.devices.table import DeviceTable, Readings
from kinesuit.link.recording.lines import Tell
from kinesuit.link.wire.messages import MAX_SENSORS

MOST_BYTES = 500_000_000
MOST_SAMPLES = 4_000_000
_MOST_SENSORS = 2 * MAX_SENSORS
_TOGETHER_SECONDS = 2.0
_CALENDAR_SECONDS = 1e8
"""A clock that reads more than this tells the date, and one that reads less started with its device."""

_Found = tuple[str, DeviceTable]
"""A sensor: the name that its files give it, if any, and the table with its gyro."""


def read_export(path: Path, tell: Tell) -> Iterator[Recording]:
    told: set[str] = set()

    def once(words: str) -> None:
        if words not in told:
            told.add(words)
            tell(words)

    files = files_of(path)
    tables = _tables(files, once)
    found = _sensors(tables)
    segments = place([_names(*sensor) for sensor in found], once)
    kept = sorted(range(len(found)), key=lambda number: segments[number] is None)[:MAX_SENSORS]
    if len(found) > len(kept):
        once(f"the firmware takes {MAX_SENSORS} of its {len(found)} sensors, those with a segment first.")
    spare = (f"sensor_{number}" for number in count())
    sensors: dict[str, Readings] = {}
    for number in sorted(kept):
        name, (device, table) = segments[number] or next(spare), found[number]
        about = f"{name}, from {_within(table.file)}: " if len(found) > 1 else ""
        if about and not segments[number]:
            once(f"{about}it is not named after a segment of its own.")
        own = DeviceSensor(
            device,
            _own_tables(table, [t for d, t in found if d == device], tables),
            files,
            _prefixed(about, once),
        )
        with _naming_if(about.removesuffix(": ")):
            sensors[str(name)] = own.samples()
        if sum(len(readings.times) for readings in sensors.values()) > MOST_SAMPLES:
            raise KinesuitError(f"it has more than the limit of {MOST_SAMPLES:,} samples.")
    return _merged(sensors, once)


def _within(file: ExportedFile) -> str:
    return "/".join(file.place.parts[1:]) or file.place.name


def _prefixed(prefix: str, tell: Tell) -> Tell:
    return lambda words: tell(prefix + words)


def _naming_if(name: str) -> AbstractContextManager[None]:
    return naming(name) if name else nullcontext()


def _tables(files: Sequence[ExportedFile], tell: Tell) -> list[DeviceTable]:
    tables, unread = [], []
    for file in files:
        about = f"{_within(file)}: " if len(files) > 1 else ""
        try:
            tables.append(DeviceTable(file, _prefixed(about, tell)))
        except NoHeaderError:
            continue
        except KinesuitError as error:
            unread.append(f"{about}{error}")
    if unread and not tables:
        raise KinesuitError(unread[0])
    for problem in unread:
        tell(f"{problem} That file is left out.")
    if not tables:
        raise KinesuitError(
            "it has no header row for a gyro and acceleration with gravity, with their times and units, as a "
            f"known device writes them. A raw recording's is: {HEADER}."
        )
    if sum(table.file.size for table in tables) > MOST_BYTES:
        raise KinesuitError(f"its readings take more than the limit of {MOST_BYTES // 10**6} MB.")
    return tables


def _sensors(tables: Sequence[DeviceTable]) -> list[_Found]:
    """One for each gyro. With none, the first table stands for a sensor, which will say what it lacks."""
    gyros: dict[tuple[object, ...], _Found] = {}
    for quantity in TURNING:
        for table in tables:
            for device in (device for device, held in table.layout.channels if held is quantity):
                # A phone may have a second file, with the same gyro uncalibrated.
                name = table.file.stem if len(table.layout.channels) > 1 else family_of(table.file.stem)
                key = table.file.place.parent, device, name
                gyros.setdefault(key, (device, table))
    found = [gyro for gyro in gyros.values() if not gyro[1].layout.maker.aside] or list(gyros.values())
    if len(found) > _MOST_SENSORS:
        raise KinesuitError(f"it has {len(found)} sensors' files, which is too many for one recording.")
    return found or [(next(iter(tables[0].layout.channels))[0], tables[0])]


def _own_tables(
    gyro: DeviceTable, gyros: Sequence[DeviceTable], tables: Sequence[DeviceTable]
) -> list[list[DeviceTable]]:
    """Its gyro's, then those named like it, then the rest of a folder that has no other of the `gyros`."""
    folder, family = gyro.file.place.parent, family_of(gyro.file.stem)
    others = [table for table in gyros if table is not gyro and table.file.place.parent == folder]
    beside = [
        table
        for table in tables
        if table.file.place.parent == folder and table not in (gyro, *others) and not table.layout.maker.aside
    ]
    alike = [table for table in beside if family_of(table.file.stem) == family]
    return [[gyro], alike, [] if others else [table for table in beside if table not in alike]]


def _names(device: str, table: DeviceTable) -> list[str]:
    return [table.tag, device, table.file.stem, *reversed(table.file.place.parent.parts)]


def _merged(sensors: dict[str, Readings], tell: Tell) -> Iterator[Recording]:
    """On a clock that starts with the first sample."""
    own = list(sensors.values())
    times = np.concatenate([one.times - zero for one, zero in zip(own, _zeros(own, tell), strict=True)])
    indices = np.repeat(np.arange(len(own)), [len(one.times) for one in own])
    readings, times = np.concatenate([one.values for one in own]), times.round(6)
    order = np.argsort(times, kind="stable")
    for start in range(0, len(order), ROWS_A_PIECE):
        rows = order[start : start + ROWS_A_PIECE]
        yield Recording(tuple(sensors), times[rows], indices[rows], readings[rows])


def _zeros(sensors: Sequence[Readings], tell: Tell) -> list[float]:
    """What each sensor's clock read when the recording began."""
    starts, ends = np.array([one.times[[0, -1]] for one in sensors]).T
    dated, lengths = starts.min() > _CALENDAR_SECONDS, ends - starts
    if starts.max() < ends.min() and (dated or min(np.ptp(starts), np.ptp(ends)) < _TOGETHER_SECONDS):
        return [starts.min()] * len(sensors)
    if dated or np.ptp(lengths) > _TOGETHER_SECONDS + lengths.max() / 50:
        raise KinesuitError("its sensors did not record at the same time. Give one recording's files.")
    tell("its sensors' clocks were not synchronised, so they are taken to have started together.")
    return list(starts)
