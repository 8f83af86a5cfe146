"""Frames and packed quaternions, as protocol/README.md lays them out."""

import functools
import struct
import zlib
from collections.abc import Iterable, Iterator
from math import sqrt
from typing import NamedTuple

from cobs import cobs

from kinesuit.link.events import Quaternion
from kinesuit.link.wire import messages
from kinesuit.link.wire.messages import MAX_FRAME_SIZE, VERSION, Message

_HEADER = struct.Struct("<BHI")
_QUATERNION = struct.Struct("<HBH")
_CHECKSUM_SIZE = 4
_MAX_MESSAGES_SIZE = MAX_FRAME_SIZE - _HEADER.size - _CHECKSUM_SIZE
_CHECKSUM_RESIDUE = 0x2144DF1C  # the CRC-32 of anything that ends in its own CRC-32
_COMPONENTS = [(code - 2047) / (2047 * sqrt(2)) for code in range(4096)]


class Frame(NamedTuple):
    sequence: int
    time_us: int
    messages: list[Message]
    """Those of a known type."""


class Encoder:
    def __init__(self) -> None:
        self._sequence = 0

    def encode(self, batch: Iterable[Message], time_us: int = 0) -> bytes:
        """The messages in order, in as few frames as will hold them."""
        frames = [b""]
        for message in batch:
            payload = message.pack()
            if len(frames[-1]) + 2 + len(payload) > _MAX_MESSAGES_SIZE:
                frames.append(b"")
            frames[-1] += bytes((message.ID, len(payload))) + payload
        return b"".join(self.frame(packed, time_us) for packed in frames)

    def frame(self, packed_messages: bytes, time_us: int = 0) -> bytes:
        body = _HEADER.pack(VERSION, self._sequence, time_us) + packed_messages
        self._sequence = (self._sequence + 1) & 0xFFFF
        return b"\0%b\0" % cobs.encode(body + zlib.crc32(body).to_bytes(_CHECKSUM_SIZE, "little"))


class Decoder:
    def __init__(self) -> None:
        self.bad_frames = 0
        self.lost_frames = 0
        self._partial = b""
        self._next_sequence: int | None = None

    def feed(self, data: bytes) -> Iterator[Frame]:
        """The sound frames that `data` completes."""
        *pieces, partial = (self._partial + data).split(b"\0")
        self._partial = partial[: MAX_FRAME_SIZE + 2]
        for piece in filter(None, pieces):
            frame = _open(piece)
            if frame is None:
                self.bad_frames += 1
                continue
            if self._next_sequence is not None and frame.sequence:
                gap = (frame.sequence - self._next_sequence) & 0xFFFF
                self.lost_frames += gap if gap < 0x8000 else 0
            self._next_sequence = frame.sequence + 1
            yield frame


def _open(piece: bytes) -> Frame | None:
    try:
        body = cobs.decode(piece)
    except cobs.DecodeError:
        return None
    end = len(body) - _CHECKSUM_SIZE
    if (
        end < _HEADER.size
        or len(body) > MAX_FRAME_SIZE
        or body[0] != VERSION
        or zlib.crc32(body) != _CHECKSUM_RESIDUE
    ):
        return None
    _, sequence, time_us = _HEADER.unpack_from(body)
    found, at = [], _HEADER.size
    while at + 2 <= end and (after := at + 2 + body[at + 1]) <= end:
        if kind := messages.BY_ID.get(body[at]):
            found.append(kind.unpack(body[at + 2 : after]))
        at = after
    return Frame(sequence, time_us, found)


@functools.lru_cache(maxsize=1024)
def _sensors_in(mask: int) -> list[int]:
    return [sensor for sensor in range(mask.bit_length()) if mask >> sensor & 1]


def unpack_orientations(message: messages.Orientations) -> list[tuple[int, Quaternion]]:
    """Each sensor's number and orientation."""
    components, found = _COMPONENTS, []
    packed = _QUATERNION.iter_unpack(message.tail[: len(message.tail) // _QUATERNION.size * _QUATERNION.size])
    for sensor, (low, middle, high) in zip(_sensors_in(message.sensors), packed, strict=False):
        a, b, c = components[low & 0xFFF], components[low >> 12 | middle << 4], components[high & 0xFFF]
        if (rest := 1.0 - a * a - b * b - c * c) >= 0.0:
            d = sqrt(rest)
            if high & 0x2000:
                found.append((sensor, (a, b, c, d) if high & 0x1000 else (a, b, d, c)))
            else:
                found.append((sensor, (a, d, b, c) if high & 0x1000 else (d, a, b, c)))
    return found
