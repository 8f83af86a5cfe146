"""Keeps a recording in time order, by leaving out the few rows that stray."""

from bisect import bisect_right
from collections.abc import Callable, Iterable, Iterator

import numpy as np
from numpy.typing import NDArray

from kinesuit.errors import KinesuitError
from kinesuit.link.recording import MAX_GAP_SECONDS

Rows = NDArray[np.float64]
"""A row for each sample, which starts with its line's number and its time."""

_MAX_SECONDS = 4e9  # leaves room for Unix time
_LONGEST_RUN = 32
"""More rows than this together are no strays: the clock was reset, or the file is in another order."""
_HELD_BACK = 4 * _LONGEST_RUN
"""Only the rows that follow one show that it is too early."""
_STRAY_SHARE = 0.01
_LINES_NAMED = 5


def in_order(blocks: Iterable[Rows], tell: Callable[[str], object]) -> Iterator[Rows]:
    held: Rows | None = None
    strays: list[list[float]] = []
    latest, rows = -np.inf, 0
    for block in blocks:
        _refuse(block, ~(np.abs(block[:, 1]) < _MAX_SECONDS), "is not a time in seconds")
        rows += len(block)
        block = block if held is None else np.concatenate([held, block])
        if (np.diff(block[:, 1], prepend=latest) < 0).any():
            kept = _longest_in_order(block[:, 1].tolist(), latest)
            left_out = np.flatnonzero(~kept)
            if (left_out[_LONGEST_RUN:] - left_out[:-_LONGEST_RUN] == _LONGEST_RUN).any():
                _refuse_order(block, latest)
            if len(strays) + len(left_out) > max(_STRAY_SHARE * rows, 1):
                _refuse_order(block, latest)
            strays += block[left_out, :2].tolist()
            block = block[kept]
        ready, held = block[:-_HELD_BACK], block[-_HELD_BACK:]
        if len(ready):
            yield _without_gaps(ready, latest)
            latest = ready[-1, 1]
    if held is not None and len(held):
        yield _without_gaps(held, latest)
    if strays:
        lines = ", ".join(f"{line:.0f}" for line, _ in sorted(strays)[:_LINES_NAMED])
        more = f" and {len(strays) - _LINES_NAMED} more" if len(strays) > _LINES_NAMED else ""
        which = f"line {lines} is" if len(strays) == 1 else f"lines {lines}{more} are"
        tell(f"{which} out of time order, and left out.")


def _longest_in_order(times: list[float], earliest: float) -> NDArray[np.bool_]:
    """Which rows to keep so that the fewest are lost: the longest subsequence that never falls."""
    ends: list[float] = []
    lengths = [0] * len(times)
    for row, time in enumerate(times):
        if time >= earliest:
            place = bisect_right(ends, time)
            ends[place : place + 1] = [time]
            lengths[row] = place + 1
    kept, wanted, following = np.zeros(len(times), bool), len(ends), np.inf
    for row in reversed(range(len(times))):
        if lengths[row] == wanted > 0 and times[row] <= following:
            kept[row], wanted, following = True, wanted - 1, times[row]
    return kept


def _refuse_order(block: Rows, latest: float) -> None:
    _refuse(block, np.diff(block[:, 1], prepend=latest) < 0, "goes back. Sort the rows by t")


def _without_gaps(block: Rows, latest: float) -> Rows:
    steps = np.diff(block[:, 1], prepend=latest if latest > -np.inf else block[0, 1])
    problem = f"is over {MAX_GAP_SECONDS} s after the line before. Give t in seconds, or split the file"
    _refuse(block, steps > MAX_GAP_SECONDS, problem)
    return block


def _refuse(block: Rows, wrong: NDArray[np.bool_], problem: str) -> None:
    if wrong.any():
        line, time = block[wrong.argmax(), :2]
        raise KinesuitError(f"line {line:.0f}: t = {time:g} {problem}.")
