"""The encrypted and authenticated datagrams that cross a radio, as protocol/radio.md lays them out."""

import hmac
import struct
from enum import IntEnum

from cryptography.exceptions import InvalidTag
from cryptography.hazmat.primitives.ciphers.aead import AESCCM

NONCE_SIZE = 12
TAG_SIZE = 16
HEADER = struct.Struct("<BI")
"""Kind and node, which start every datagram."""
_DATA_HEADER = struct.Struct("<BII")
MAX_PIECE_SIZE = 206
_WINDOW = 1024
_SESSION_KEY_SIZE = 16
_NONCE_END = bytes(4)


class EnvelopeKind(IntEnum):
    UNENCRYPTED_CALL = 1
    """From firmware that speaks version 1. It is never answered."""
    CALL = 17
    ANSWER = 18
    FROM_NODE = 19
    FROM_HOST = 20
    SESSION_KEY = 21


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
        digest = hmac.digest(key, HEADER.pack(EnvelopeKind.SESSION_KEY, node) + nonces, "sha256")
        self._cipher = AESCCM(digest[:_SESSION_KEY_SIZE], TAG_SIZE)
        self._sent = 0
        self._received = 0
        self._seen = 0  # bit n is set if the counter n below the newest has arrived

    @property
    def lost(self) -> int:
        return self.newest + 1 - self._received

    def wrap(self, piece: bytes) -> bytes:
        header = _DATA_HEADER.pack(EnvelopeKind.FROM_HOST, self._node, self._sent)
        self._sent += 1
        return header + self._cipher.encrypt(header + _NONCE_END, piece, None)

    def unwrap(self, datagram: bytes) -> tuple[int, bytes] | None:
        """The counter and piece of a node's datagram that is authentic and has not been seen before."""
        header, sealed = datagram[: _DATA_HEADER.size], datagram[_DATA_HEADER.size :]
        if len(sealed) < TAG_SIZE or header[0] != EnvelopeKind.FROM_NODE:
            return None
        try:
            piece = self._cipher.decrypt(header + _NONCE_END, sealed, None)
        except InvalidTag:
            return None
        counter: int = _DATA_HEADER.unpack(header)[2]
        age = self.newest - counter
        if age < 0:
            self._seen = (self._seen << min(-age, _WINDOW)) % (1 << _WINDOW)
            self.newest, age = counter, 0
        if age >= _WINDOW or self._seen >> age & 1:
            return None
        self._seen |= 1 << age
        self._received += 1
        return counter, piece
