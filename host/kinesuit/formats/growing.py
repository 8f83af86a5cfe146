"""A file that is written as its content comes, and that opens whenever the writing is cut off."""

import io
import math
import os
import threading
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Protocol, Self, TypeVar

from kinesuit.formats.files import blaming, check_writable, replacing

SYNC_SECONDS = 0.5


class _Timed(Protocol):
    @property
    def time(self) -> float: ...


_Item = TypeVar("_Item", bound=_Timed)


def in_pieces(items: Iterable[_Item], most: int, seconds: float = math.inf) -> Iterator[list[_Item]]:
    """Of no more items and seconds than that. If the items fail, those that came are yielded first."""
    piece: list[_Item] = []
    try:
        for item in items:
            piece.append(item)
            if len(piece) >= most or item.time - piece[0].time >= seconds:
                full, piece = piece, []
                yield full
    except (Exception, KeyboardInterrupt):
        if piece:
            yield piece
        raise
    if piece:
        yield piece


class GrowingFile:
    """It grows by whole pieces. Until the first, nothing changes on the disk; the rest is as `replacing`."""

    def __init__(self, path: Path, *, companions: Sequence[Path] = ()) -> None:
        check_writable(path)
        self.path, self.size = path, 0
        self._companions = companions
        self._file: io.FileIO | None = None
        self._head = b""
        self._closing = threading.Event()
        self._syncer: threading.Thread | None = None
        self._failure: OSError | None = None

    def append(self, piece: bytes, head: bytes = b"") -> None:
        """`head` is the file's start as it should then read. Its length never changes."""
        if not self.size:
            with replacing(self.path, companions=self._companions) as scratch:
                scratch.write_bytes(head + piece)
            self._open(head)
            return
        assert self._file, "it is closed"
        with blaming(self.path):
            file = self._file
            if self._failure:
                raise self._failure
            try:
                _write_at(file, self.size, piece)
                if head != self._head:
                    _write_at(file, 0, head)
            except BaseException:
                with suppress(OSError):
                    file.truncate(self.size)
                    _write_at(file, 0, self._head)
                raise
        self.size, self._head = self.size + len(piece), head

    def reopen(self, head: bytes) -> None:
        """Goes on with the file that has been put in this one's place, which starts with `head`."""
        self.close()
        self._open(head)

    def close(self) -> None:
        file, self._file = self._file, None
        if file and self._syncer:
            self._closing.set()
            self._syncer.join()
            with blaming(self.path), file:
                os.fsync(file.fileno())
                if self._failure:
                    raise self._failure

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _open(self, head: bytes) -> None:
        self._file = file = io.FileIO(self.path, "r+")
        self.size, self._head = file.seek(0, os.SEEK_END), head
        self._closing.clear()
        self._syncer = threading.Thread(target=self._sync, args=[file], name="sync", daemon=True)
        self._syncer.start()

    def _sync(self, file: io.FileIO) -> None:
        """On a thread of its own, since a memory stick can take seconds over it."""
        try:
            while not self._closing.wait(SYNC_SECONDS):
                os.fsync(file.fileno())
        except OSError as error:
            self._failure = error


def _write_at(file: io.FileIO, place: int, data: bytes) -> None:
    file.seek(place)
    rest = memoryview(data)
    while rest:
        rest = rest[file.write(rest) :]
