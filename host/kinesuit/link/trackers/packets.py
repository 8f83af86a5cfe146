"""SlimeVR's datagrams: a 32-bit kind, a 64-bit count and a body, all big-endian.

A rotation is x, y, z, w, from the sensor's axes to a right-handed world with Z up, so only its order changes.
"""

import math
import struct
from collections.abc import Iterator
from enum import IntEnum
from typing import NamedTuple

from kinesuit.link.events import Battery, Quaternion, Vector

LARGEST_DATAGRAM = 1472
_HEADER = struct.Struct(">IQ")
_FIRMWARE_NAME_AT = 28
_USUAL_ROTATION = 1  # the other sort is a compass's correction, which SlimeVR's server ignores too


class _Kind(IntEnum):
    FIRST_ROTATION = 1
    HANDSHAKE = 3
    ACCELERATION = 4
    PING = 10
    BATTERY = 12
    ERROR = 14
    SENSOR_INFO = 15
    SECOND_ROTATION = 16
    ROTATION = 17
    FEATURES = 22
    ROTATION_AND_ACCELERATION = 23
    BUNDLE = 100
    COMPACT_BUNDLE = 101


WELCOME = b"\x03Hey OVR =D 5".ljust(64, b"\0")
HEARTBEAT = _HEADER.pack(1, 0)
PING = _HEADER.pack(_Kind.PING, 0) + bytes(4)
"""It is sent straight back. owoTrack answers this, and not a heartbeat."""
FEATURES = _HEADER.pack(_Kind.FEATURES, 0) + b"\x01"
"""Bundles are understood."""


class Handshake(NamedTuple):
    mac: str
    """Empty if it gives none."""
    phone: bool


class SensorRotation(NamedTuple):
    sensor: int
    quaternion: Quaternion


class SensorAcceleration(NamedTuple):
    sensor: int
    vector: Vector


class SensorInfo(NamedTuple):
    sensor: int
    state: int

    @property
    def working(self) -> bool:
        return self.state == 1

    @property
    def receipt(self) -> bytes:
        """The tracker repeats itself until it gets this, which has no count."""
        return struct.pack(">IBB", _Kind.SENSOR_INFO, self.sensor, self.state)


class SensorReset(NamedTuple):
    sensor: int


class FeatureQuery:
    pass


SensorNews = SensorRotation | SensorAcceleration | SensorInfo | SensorReset
TrackerNews = Handshake | Battery | FeatureQuery | SensorNews


class TrackerDatagram(NamedTuple):
    serial: int
    """Its count. 0 is outside the order."""
    news: list[TrackerNews]
    """Kinds that are of no use here, such as temperature, give none."""
    damaged: bool
    """Some part was left out. The rest of a bundle still holds."""


def parse(data: bytes) -> TrackerDatagram:
    if not _HEADER.size <= len(data) <= LARGEST_DATAGRAM:
        return TrackerDatagram(0, [], True)
    (kind, serial), body = _HEADER.unpack_from(data), data[_HEADER.size :]
    if kind == _Kind.HANDSHAKE:
        return TrackerDatagram(0, [_handshake(body)], False)
    news: list[TrackerNews] = []
    damaged = False
    for part in _parts(kind, body):
        try:
            news += _read(*part)
        except (struct.error, ValueError):
            damaged = True
    return TrackerDatagram(serial, news, damaged)


def _parts(kind: int, body: bytes) -> Iterator[tuple[int | None, bytes]]:
    """In a bundle, each is a length, a kind and a body. One that is cut short has no kind."""
    widths: dict[int, tuple[int, int]] = {_Kind.BUNDLE: (2, 4), _Kind.COMPACT_BUNDLE: (1, 1)}
    if kind not in widths:
        yield kind, body
        return
    length_bytes, kind_bytes = widths[kind]
    while body:
        end = length_bytes + int.from_bytes(body[:length_bytes])
        part, whole, body = body[length_bytes:end], end <= len(body), body[end:]
        if not whole or 0 < len(part) < kind_bytes:
            yield None, b""
        elif part:
            yield int.from_bytes(part[:kind_bytes]), part[kind_bytes:]


def _handshake(body: bytes) -> Handshake:
    """An early owoTrack sends no body at all."""
    start = _FIRMWARE_NAME_AT + 1
    end = start + int.from_bytes(body[_FIRMWARE_NAME_AT:start])
    firmware, mac = body[start:end], body[end : end + 6]
    named = len(mac) == 6 and any(mac)
    return Handshake(mac.hex(":").upper() if named else "", not firmware or firmware.startswith(b"owoTrack"))


def _read(kind: int | None, body: bytes) -> list[TrackerNews]:
    """Later firmware adds fields at the end, so a longer body is no fault."""
    match kind:
        case _Kind.FIRST_ROTATION | _Kind.SECOND_ROTATION:
            return [_rotation(int(kind == _Kind.SECOND_ROTATION), *struct.unpack_from(">4f", body))]
        case _Kind.ROTATION:
            sensor, sort, *parts = struct.unpack_from(">BB4f", body)
            return [_rotation(sensor, *parts)] if sort == _USUAL_ROTATION else []
        case _Kind.ACCELERATION:
            return [_acceleration(int.from_bytes(body[12:13]), *struct.unpack_from(">3f", body))]
        case _Kind.ROTATION_AND_ACCELERATION:
            sensor, *parts = struct.unpack_from(">B7h", body)
            return [
                _rotation(sensor, *(part / 2**15 for part in parts[:4])),
                _acceleration(sensor, *(part / 2**7 for part in parts[4:])),
            ]
        case _Kind.BATTERY:
            # A phone gives its charge alone.
            volts, charge = struct.unpack_from(">2f", body if len(body) >= 8 else bytes(4) + body)
            if not (0 <= volts < 100 and 0 <= charge <= 1):
                raise ValueError("not a battery's")
            return [Battery(volts, charge, None)]
        case _Kind.SENSOR_INFO:
            return [SensorInfo(*struct.unpack_from(">BB", body))]
        case _Kind.ERROR:
            return [SensorReset(*struct.unpack_from(">B", body))]
        case _Kind.FEATURES:
            return [FeatureQuery()]
    if kind is None or kind > 255:
        raise ValueError("not a packet")
    return []


def _rotation(sensor: int, x: float, y: float, z: float, w: float) -> SensorRotation:
    if not 0.9 < (size := math.hypot(w, x, y, z)) < 1.1:
        raise ValueError("not a rotation")
    return SensorRotation(sensor, (w / size, x / size, y / size, z / size))


def _acceleration(sensor: int, x: float, y: float, z: float) -> SensorAcceleration:
    if not math.isfinite(x + y + z):
        raise ValueError("not an acceleration")
    return SensorAcceleration(sensor, (x, y, z))
