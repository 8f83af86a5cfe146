"""The authenticated datagrams that cross a radio, as protocol/radio.md lays them out."""

import hmac
import struct
from enum import IntEnum

NONCE_SIZE = 12
TAG_SIZE = 16
HEADER = struct.Struct("<BI")
"""Kind and node, which start every datagram."""
_COUNTER = struct.Struct("<I")
MAX_PIECE_SIZE = 206
_WINDOW = 1024


class EnvelopeKind(IntEnum):
    CALL = 1
    ANSWER = 2
    FROM_NODE = 3
    FROM_HOST = 4
    SESSION_KEY = 5


def seal(key: bytes, kind: EnvelopeKind, node: int, body: bytes) -> bytes:
    signed = HEADER.pack(kind, node) + body
    return signed + hmac.digest(key, signed, "sha256")[:TAG_SIZE]


def unseal(key: bytes, datagram: bytes) -> bytes | None:
    """The body, if the tag is right."""
    signed, tag = datagram[:-TAG_SIZE], datagram[-TAG_SIZE:]
    authentic = hmac.compare_digest(tag, hmac.digest(key, signed, "sha256")[:TAG_SIZE])
    return signed[HEADER.size :] if authentic else None


class RadioSession:
    """The host's end of one conversation. Both ends' nonces make its key, so no other's datagrams fit it."""

    def __init__(self, key: bytes, node: int, nonces: bytes) -> None:
        self.answer = seal(key, EnvelopeKind.ANSWER, node, nonces)
        self.newest = -1
        """The highest counter received."""
        self._node = node
        self._key = hmac.digest(key, HEADER.pack(EnvelopeKind.SESSION_KEY, node) + nonces, "sha256")
        self._sent = 0
        self._received = 0
        self._seen = 0  # bit n is set if the counter n below the newest has arrived

    @property
    def lost(self) -> int:
        return self.newest + 1 - self._received

    def wrap(self, piece: bytes) -> bytes:
        self._sent += 1
        return seal(self._key, EnvelopeKind.FROM_HOST, self._node, _COUNTER.pack(self._sent - 1) + piece)

    def unwrap(self, datagram: bytes) -> tuple[int, bytes] | None:
        """The counter and piece of a node's datagram that is authentic and has not been seen before."""
        body = unseal(self._key, datagram)
        if body is None or datagram[0] != EnvelopeKind.FROM_NODE or len(body) < _COUNTER.size:
            return None
        (counter,) = _COUNTER.unpack_from(body)
        age = self.newest - counter
        if age < 0:
            self._seen = (self._seen << min(-age, _WINDOW)) % (1 << _WINDOW)
            self.newest, age = counter, 0
        if age >= _WINDOW or self._seen >> age & 1:
            return None
        self._seen |= 1 << age
        self._received += 1
        return counter, body[_COUNTER.size :]
