"""The lines of a recording's file, as far as they reached the disk."""

import gzip
import io
import zlib
from collections.abc import Callable, Generator
from pathlib import Path
from typing import IO, Any

from kinesuit.errors import KinesuitError
from kinesuit.formats.spreadsheet import text_lines

LONGEST_LINE = 4096
_SURELY_BLANK = 16
"""More zeros than a sound gzip file can end in."""
_BLOCK = 1 << 16

Tell = Callable[[str], object]


def written_lines(path: Path, most: int, tell: Tell) -> Generator[str, None, None]:
    """Through gzip if its name says so. What is not UTF-8 is read as U+FFFD, since it may be ignored."""
    whole = 0
    with path.open("rb") as raw:
        end = _end_before_blank(raw) if raw.seekable() else None
        file: Any = raw if end is None else io.BufferedReader(_Shortened(raw, end))
        if path.suffix.lower() == ".gz":
            file = gzip.GzipFile(fileobj=file)
        try:
            with io.TextIOWrapper(file, "utf-8-sig", errors="replace", newline="") as text:
                for line in text_lines(text, most, LONGEST_LINE):
                    if end is None or line.endswith(("\n", "\r")):
                        whole += 1
                        yield line
            if end is None:
                return
        except (gzip.BadGzipFile, zlib.error, EOFError) as error:
            if whole < 2 or not isinstance(error, EOFError):
                raise KinesuitError(f"it is damaged, or is not a gzip file: {error}") from error
    tell(f"it is cut short after line {whole:,}, and whatever followed is left out.")


def _end_before_blank(file: IO[bytes]) -> int | None:
    """After a power cut, a file can have its last length, and only zeros for its last content."""
    end = size = file.seek(0, io.SEEK_END)
    while end:
        start = file.seek(max(end - _BLOCK, 0))
        if (end := start + len(file.read(end - start).rstrip(b"\0"))) > start:
            break
    file.seek(0)
    return end if size - end >= _SURELY_BLANK else None


class _Shortened(io.RawIOBase):
    def __init__(self, file: io.BufferedReader, end: int) -> None:
        self._file, self._end = file, end

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        return self._file.readinto(memoryview(buffer)[: self._end - self._file.tell()])
