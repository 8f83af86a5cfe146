"""Frames and packed quaternions, as protocol/README.md lays them out."""

from binascii import crc32
from struct import pack, pack_into, unpack_from

from core.fusion.viper import micropython, ptr8
from core.messages import MAX_FRAME_SIZE, VERSION

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from core.fusion.algebra import Quaternion

    ScaledQuaternion = tuple[int, int, int, int]
    """Times `PACKING_SCALE`."""

HEADER_SIZE = 7
CHECKSUM_SIZE = 4
MAX_MESSAGES_SIZE = MAX_FRAME_SIZE - HEADER_SIZE - CHECKSUM_SIZE
QUATERNION_SIZE = 5
PACKING_SCALE = 2894.8952 * 65536  # 2047·√2 steps, each in 2¹⁶ parts
_MIDDLE = 4095 << 15  # 2047½ steps


def with_checksum(body: bytes) -> bytes:
    return body + pack("<I", crc32(body))


def checksum_holds(data: bytes) -> bool:
    return bool(unpack_from("<I", data, len(data) - CHECKSUM_SIZE)[0] == crc32(data[:-CHECKSUM_SIZE]))


class FrameWriter:
    """Builds each frame in the one buffer, which spares a board the garbage."""

    def __init__(self) -> None:
        self.size = 0
        """Of the messages so far, which must stay within `MAX_MESSAGES_SIZE`."""
        self._buffer = bytearray(MAX_FRAME_SIZE + 3)
        self._view = memoryview(self._buffer)

    def add(self, message: bytes | bytearray, size: int) -> None:
        _copy(self._buffer, 2 + HEADER_SIZE + self.size, message, size)
        self.size += size

    def finish(self, sequence: int, ticks: int, laps: int) -> bytes:
        """The time is in two parts, which are both small integers: its low 30 bits, and its top two."""
        end, self.size = 2 + HEADER_SIZE + self.size, 0
        pack_into("<HBHHH", self._buffer, 0, 0, VERSION, sequence, ticks & 0xFFFF, ticks >> 16 | laps << 14)
        pack_into("<IB", self._buffer, end, crc32(self._view[2:end]), 0)
        _stuff(self._buffer, end + CHECKSUM_SIZE)
        return bytes(self._view[: end + CHECKSUM_SIZE + 1])


@micropython.viper
def _copy(buffer: ptr8, start: int, data: ptr8, size: int):  # type: ignore[no-untyped-def]
    for at in range(size):
        buffer[start + at] = data[at]


@micropython.viper
def _stuff(frame: ptr8, end: int):  # type: ignore[no-untyped-def]
    """Puts in each zero, but the first and the last, the distance to the next."""
    at = end - 1
    while at:
        if not frame[at]:
            frame[at] = end - at
            end = at
        at -= 1


def split_messages(messages: bytes) -> "Iterator[tuple[int, bytes]]":
    """Each message's type and payload."""
    at, size = 0, len(messages)
    while at + 2 <= size:
        end = at + 2 + messages[at + 1]
        if end > size:
            return
        yield messages[at], messages[at + 2 : end]
        at = end


class Decoder:
    def __init__(self) -> None:
        self.bad_frames = 0
        self._partial = b""

    def feed(self, data: bytes) -> list[bytes]:
        """The messages of each sound frame that `data` completes."""
        pieces = (self._partial + data).split(b"\0")
        self._partial = pieces.pop()[: MAX_FRAME_SIZE + 2]
        frames = []
        for piece in pieces:
            if piece:
                frame = _unstuff(piece)
                if frame and frame[0] == VERSION and checksum_holds(frame):
                    frames.append(frame[HEADER_SIZE:-CHECKSUM_SIZE])
                else:
                    self.bad_frames += 1
        return frames


def _unstuff(piece: bytes) -> bytes:
    size = len(piece)
    if not HEADER_SIZE + CHECKSUM_SIZE < size <= MAX_FRAME_SIZE + 1:
        return b""
    frame = bytearray(piece)
    at = 0
    while at < size:
        frame[at] = 0
        at += piece[at]
    return bytes(frame[1:]) if at == size else b""


def scaled_for_packing(quaternion: "Quaternion") -> "ScaledQuaternion":
    w, x, y, z = quaternion
    return int(w * PACKING_SCALE), int(x * PACKING_SCALE), int(y * PACKING_SCALE), int(z * PACKING_SCALE)


def pack_quaternion(buffer: bytearray, at: int, scaled: "ScaledQuaternion") -> None:
    largest, a, b, c = scaled
    index, size = 0, abs(largest)
    # Swapping keeps the other three in w, x, y, z order.
    if not -size <= a <= size:
        index, largest, a = 1, a, largest
        size = abs(largest)
    if not -size <= b <= size:
        index, largest = 2, b
        a, b, size = scaled[0], scaled[1], abs(b)
    if not -size <= c <= size:
        index, largest = 3, c
        a, b, c = scaled[0], scaled[1], scaled[2]
    if largest < 0:
        a, b, c = -a, -b, -c
    a, b, c = (a + _MIDDLE) >> 16, (b + _MIDDLE) >> 16, (c + _MIDDLE) >> 16
    pack_into("<HBH", buffer, at, a | (b & 15) << 12, b >> 4, c | index << 12)
