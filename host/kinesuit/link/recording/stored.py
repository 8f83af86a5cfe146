"""A raw recording that stays on the disk, so that memory does not grow with its length."""

import math
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from kinesuit.errors import naming
from kinesuit.link.recording import Recording, SampleFeed, instants_of, joined
from kinesuit.link.recording.reader import read_pieces
from kinesuit.link.recording.units import check_units

_MOST_PIECES = 40
"""About 160,000 rows, and 15 MB."""


class StoredRecording:
    """The whole file is checked at once. A long one is then read again for each feed."""

    def __init__(self, path: Path) -> None:
        self._path, self.rows, self._stride = path, 0, 1
        self._pieces: list[Recording] = []
        """Every `_stride`th, which for a short file is all of them."""
        for number, piece in enumerate(read_pieces(path)):
            self.rows, self.sensors, self.end = self.rows + len(piece), piece.sensors, float(piece.times[-1])
            if number % self._stride == 0:
                self._pieces.append(piece)
            if len(self._pieces) > _MOST_PIECES:
                self._pieces, self._stride = self._pieces[::2], self._stride * 2
        self.start = float(self._pieces[0].times[0])
        with naming(path.name):
            check_units(joined(self._pieces))

    def feed(self, zero: float = 0.0, until: float = math.inf) -> SampleFeed:
        """On a clock that starts at `zero` on the file's own, and up to `until` on that clock."""
        samples = (sample for piece in self._read(zero, until) for sample in piece.samples())
        return SampleFeed(self.sensors, self.start - zero, instants_of(samples))

    def _read(self, zero: float, until: float) -> Iterator[Recording]:
        unread = self.rows  # a file that is still being recorded has grown since it was checked
        for piece in self._pieces if self._stride == 1 else read_pieces(self._path, quietly=True):
            times = piece.times - zero
            wanted = times <= until
            wanted[unread:] = False
            yield replace(piece, times=times).where(wanted)
            unread -= len(piece)
            if unread <= 0 or not wanted[-1]:
                return
