"""AES-128-CCM, as RFC 3610 lays it out, from the two modes that the boards have built in.

A datagram is a header, which with four zeros is the nonce, then the encrypted piece, and then the tag.
"""

from cryptolib import aes  # type: ignore[import-not-found, unused-ignore]

from core.fusion.viper import const, micropython, ptr8

KEY_SIZE = 16
HEADER_SIZE = const(9)
TAG_SIZE = const(16)

_ECB, _CBC = 1, 2
_MAC_FLAGS = const(0x39)  # a tag of 16 bytes, and lengths of two
_COUNTER_FLAGS = const(1)


class Ccm:
    def __init__(self, key: bytes) -> None:
        self._ecb, self._cbc = aes(key, _ECB), aes(key, _CBC, bytes(16))
        self._chained = bytearray(16)  # where CBC has got to, which must be undone to start it afresh
        self._make_room(0)

    def seal(self, start: bytes, counter: int, piece: bytes) -> bytearray:
        """The header is five bytes of `start`, and the counter. The next call may overwrite the datagram."""
        size = len(piece)
        if size != self._size:
            self._make_room(size)
        _head(self._datagram, start, counter)
        self._make_stream()
        return self._finish(piece)

    def open(self, datagram: bytes) -> "bytes | None":
        """The piece, if the tag is right."""
        self._make_room(len(datagram) - HEADER_SIZE - TAG_SIZE)
        self._datagram[:] = datagram
        self._make_stream()
        piece = bytes(self._stream[16 + at] ^ datagram[HEADER_SIZE + at] for at in range(self._size))
        return None if _difference(self._finish(piece), datagram, len(datagram)) else piece

    def _make_room(self, size: int) -> None:
        """Most pieces are as long as the last, and so make no garbage."""
        self._size, blocks = size, (size + 31) & ~15
        self._stream, self._blocks = bytearray(blocks), bytearray(blocks)
        self._datagram = bytearray(HEADER_SIZE + size + TAG_SIZE)

    def _make_stream(self) -> None:
        _number(self._stream, self._datagram, self._size)
        self._ecb.encrypt(self._stream, self._stream)

    def _finish(self, piece: bytes) -> bytearray:
        blocks = self._blocks
        _lay_out(blocks, self._datagram, piece, self._size, self._chained)
        self._cbc.encrypt(blocks, blocks)
        _encrypt(self._datagram, piece, self._size, self._stream, blocks, self._chained)
        return self._datagram


@micropython.viper
def _head(datagram: ptr8, start: ptr8, counter: int):  # type: ignore[no-untyped-def]
    for at in range(HEADER_SIZE):
        datagram[at] = start[at] if at < 5 else counter >> 8 * (at - 5) & 255


@micropython.viper
def _number(stream: ptr8, header: ptr8, size: int):  # type: ignore[no-untyped-def]
    """A block for the tag, and then those for the piece: each is the flags, the nonce and its own number."""
    block = 0
    while block < size + 16:
        stream[block] = _COUNTER_FLAGS
        for at in range(14):
            stream[block + 1 + at] = header[at] if at < HEADER_SIZE else 0
        stream[block + 15] = block >> 4
        block += 16


@micropython.viper
def _lay_out(blocks: ptr8, header: ptr8, piece: ptr8, size: int, chained: ptr8):  # type: ignore[no-untyped-def]
    """What the tag is of: the flags, the nonce and the size, and then the piece, padded with zeros."""
    blocks[0] = chained[0] ^ _MAC_FLAGS
    for at in range(14):
        blocks[1 + at] = chained[1 + at] ^ (header[at] if at < HEADER_SIZE else 0)
    blocks[15] = chained[15] ^ size
    for at in range((size + 15) & ~15):
        blocks[16 + at] = piece[at] if at < size else 0


@micropython.viper
def _encrypt(datagram: ptr8, piece: ptr8, size: int, stream: ptr8, blocks: ptr8, chained: ptr8):  # type: ignore[no-untyped-def]
    for at in range(size):
        datagram[HEADER_SIZE + at] = piece[at] ^ stream[16 + at]
    last = (size + 15) & ~15
    for at in range(TAG_SIZE):
        chained[at] = blocks[last + at]
        datagram[HEADER_SIZE + size + at] = chained[at] ^ stream[at]


@micropython.viper
def _difference(first: ptr8, second: ptr8, size: int) -> int:
    """In the same time wherever they differ."""
    difference = 0
    for at in range(size):
        difference |= first[at] ^ second[at]
    return difference
