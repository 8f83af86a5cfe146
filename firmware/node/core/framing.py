"""Frames and packed quaternions, as protocol/README.md lays them out."""

from binascii import crc32
from struct import pack, unpack_from

from core.messages import MAX_FRAME_SIZE, VERSION

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from core.fusion.algebra import Quaternion

HEADER_SIZE = 7
CHECKSUM_SIZE = 4
MAX_MESSAGES_SIZE = MAX_FRAME_SIZE - HEADER_SIZE - CHECKSUM_SIZE
_QUATERNION_STEPS = 2894.8952  # 2047·√2


def with_checksum(body: bytes) -> bytes:
    return body + pack("<I", crc32(body))


def checksum_holds(data: bytes) -> bool:
    return bool(unpack_from("<I", data, len(data) - CHECKSUM_SIZE)[0] == crc32(data[:-CHECKSUM_SIZE]))


def encode_frame(sequence: int, time_us: int, messages: bytes) -> bytes:
    frame = with_checksum(pack("<BHI", VERSION, sequence, time_us) + messages)
    stuffed = bytearray(b"\0\0" + frame + b"\0")
    at = 1
    for piece in frame.split(b"\0"):
        stuffed[at] = distance = len(piece) + 1
        at += distance
    return bytes(stuffed)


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


def pack_quaternion(quaternion: "Quaternion") -> bytes:
    largest, a, b, c = quaternion
    index = 0
    # Swapping keeps the other three in w, x, y, z order.
    if abs(a) > abs(largest):
        index, largest, a = 1, a, largest
    if abs(b) > abs(largest):
        index, largest, a, b = 2, b, quaternion[0], quaternion[1]
    if abs(c) > abs(largest):
        index, largest, a, b, c = 3, c, quaternion[0], quaternion[1], quaternion[2]
    scale = _QUATERNION_STEPS if largest > 0 else -_QUATERNION_STEPS
    first, second, third = int(a * scale + 2047.5), int(b * scale + 2047.5), int(c * scale + 2047.5)
    return pack("<HBH", first | (second & 15) << 12, second >> 4, third | index << 12)
