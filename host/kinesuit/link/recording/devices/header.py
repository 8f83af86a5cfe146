"""Tells from a table's header which maker wrote it, and what its columns hold."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from kinesuit.formats.fields import as_key
from kinesuit.link.recording.devices.makers import (
    COUNTS,
    FILE_WORDS,
    MAKERS,
    SECONDS,
    UNITS,
    Channel,
    Maker,
    Quantity,
    TimeColumn,
)

_WITH_UNIT = re.compile(r"(.+?)_?\(((?:[^()]|\([^()]*\))*)\)")
_ANY_AXIS = re.compile(
    "|".join(
        {
            channel.heading.format(f"(?:{'|'.join(channel.axes)})").replace("?P<device>", "?:"): None
            for maker in MAKERS
            for channel in maker.channels
        }
    )
)
_FILE_WORD = re.compile("|".join(f"(?P<{word}>{pattern})" for word, pattern in FILE_WORDS.items()))
_LONGEST_HEADING = 120
_UNCALIBRATED = {"raw", "uncal"}
_SERIAL = re.compile(r"(?<![0-9a-z])[0-9a-f]{12}(?![0-9a-z])")


@dataclass(frozen=True)
class Heading:
    name: str
    unit: str
    """From its brackets."""
    below: Sequence[str]
    """The words under it, in the rows before the numbers."""

    def unit_among(self, known: Sequence[str], documented: str) -> str:
        """Empty if it has none that is known."""
        if _UNCALIBRATED.intersection(self.below):
            return ""
        unit = self.unit or next((word for word in self.below if word in known), documented)
        return unit if unit in known else ""


@dataclass(frozen=True)
class Columns:
    """Where one device's channel is."""

    channel: Channel
    indices: Sequence[int]
    units: Sequence[str]


@dataclass(frozen=True)
class ClockColumn:
    clock: TimeColumn
    index: int
    unit: str


@dataclass(frozen=True)
class TableLayout:
    maker: Maker
    channels: dict[tuple[str, Quantity], Columns]
    """By the device's name, which is empty where the file gives none."""
    clocks: Sequence[ClockColumn]

    def clocks_for(self, columns: Columns) -> list[ClockColumn]:
        """Where sensors stand side by side, each with its times, those are the nearest on its left."""
        first = min(columns.indices)
        return sorted(
            self.clocks,
            key=lambda c: (self.maker.clocks.index(c.clock), c.index > first, abs(first - c.index)),
        )


def rate_header(keys: set[str]) -> int:
    names = (_name_and_unit(key)[0] for key in keys if not key[-2:].isdigit())
    found = sum(bool(_ANY_AXIS.fullmatch(name)) for name in names)
    return found if found >= 3 else 0


def headings_of(cells: Sequence[str], rows_below: Sequence[Sequence[str]]) -> list[Heading]:
    """Shimmer stars a unit that comes from its default calibration."""
    return [
        Heading(
            *_name_and_unit(as_key(cell)),
            [as_key(row[index]).rstrip("*") for row in rows_below if index < len(row)],
        )
        for index, cell in enumerate(cells)
    ]


def layouts(headings: Sequence[Heading], stem: str) -> Iterator[TableLayout]:
    """One for each maker who could have written these headings in a file of this name."""
    word = next((match.lastgroup for match in reversed(list(_FILE_WORD.finditer(as_key(stem))))), None)
    serial = "".join(_SERIAL.findall(stem.lower())[-1:])
    for maker in MAKERS if word != "ignored" else ():
        channels: dict[tuple[str, Quantity], Columns] = {}
        for channel in maker.channels:
            if channel.file in ("", word):
                for device, columns in _find(channel, headings):
                    if all(columns.indices != taken.indices for taken in channels.values()):
                        channels.setdefault((device or serial, channel.quantity), columns)
        clocks = [
            ClockColumn(clock, index, unit)
            for clock in maker.clocks
            for index, heading in enumerate(headings)
            if re.fullmatch(clock.heading, heading.name)
            and (unit := heading.unit_among([*SECONDS, COUNTS], clock.unit))
        ]
        if channels:
            yield TableLayout(maker, channels, clocks)


def family_of(stem: str) -> str:
    """What is left of a file's name without its quantity and rate, and is the same for all of a sensor's."""
    return as_key(re.sub(r"[\d.,]+hz", "", _FILE_WORD.sub("", as_key(stem)))).strip("_")


def _name_and_unit(key: str) -> tuple[str, str]:
    if len(key) > _LONGEST_HEADING:
        return "", ""
    match = _WITH_UNIT.fullmatch(key)
    return (match[1], match[2]) if match else (key, "")


def _find(channel: Channel, headings: Sequence[Heading]) -> Iterator[tuple[str, Columns]]:
    known = list(UNITS[channel.quantity])
    devices: dict[str, dict[str, tuple[int, str]]] = {}
    for axis in channel.axes:
        pattern = re.compile(channel.heading.format(axis))
        for index, heading in enumerate(headings):
            if (match := pattern.fullmatch(heading.name)) and (
                unit := heading.unit_among(known, channel.unit)
            ):
                device = match.groupdict().get("device") or ""
                devices.setdefault(device, {}).setdefault(axis, (index, unit))
    for device, axes in devices.items():
        if len(axes) == len(channel.axes):
            yield device, Columns(channel, *zip(*axes.values(), strict=True))
