"""A chip samples evenly, but a logger may stamp its samples as they arrive, in bursts, or round the stamps.

Such errors come and go, whereas samples that are really missing leave all later ones behind for good.
"""

from collections.abc import Iterable, Iterator
from itertools import chain

import numpy as np
from numpy.typing import NDArray

from kinesuit.link.recording import ROWS_A_PIECE, Recording, joined

Array = NDArray[np.float64]

_FEWEST = 30
_SPAN = 500
"""Samples: many bursts, and yet too few for a chip's clock to wander."""
_MARGINS_A_WINDOW = 6
_SHORTEST_PERIOD, _LONGEST_PAUSE = 0.0009, 0.25
_EVEN = 0.02
"""The share of a period by which steps may differ and be left as they are."""


def evenly_taken(pieces: Iterable[Recording]) -> Iterator[Recording]:
    """A row is given once enough have followed it, and then kept a while to judge the next ones by."""
    held: list[Recording] = []
    given = np.zeros(0)  # the held rows' new times, or NaN while they wait
    latest, shift = -np.inf, 0.0
    for piece in chain(pieces, [None]):
        held += [piece] if piece else []
        margin = _SPAN * len(held[-1].sensors) if held else 0
        if not held or (piece is not None and sum(map(len, held)) < _MARGINS_A_WINDOW * margin):
            continue
        rows = joined(held)
        given = np.pad(given, (0, len(rows) - len(given)), constant_values=np.nan)
        times = rows.times.copy()
        for index in range(len(rows.sensors)):
            own = rows.sensor_indices == index
            times[own] = _joined_on(evened(times[own]), given[own])
        if latest == -np.inf and times.min() < 0 <= rows.times[0]:
            shift = -times.min()
        waiting = np.isnan(given)
        times = np.where(waiting, np.maximum(times, latest), given)
        latest = times.max() if piece is None else max(times[-margin], latest)
        ready = np.flatnonzero(waiting & (times <= latest))
        ready = ready[np.argsort(times[ready], kind="stable")]
        given[ready] = times[ready]
        for part in np.array_split(ready, len(ready) // ROWS_A_PIECE + 1) if len(ready) else ():
            yield Recording(rows.sensors, times[part] + shift, rows.sensor_indices[part], rows.readings[part])
        kept = np.isnan(given) | (np.arange(len(rows)) >= len(rows) - 2 * margin)
        held, given = [rows.where(kept)], given[kept]


def _joined_on(times: Array, given: Array) -> Array:
    """Carry on without a step from the last time that was given."""
    if not (count := int(np.isfinite(given).sum())):
        return times
    fading = np.interp(np.arange(len(times)), [count - 1, count + _SPAN], [1, 0])
    return np.maximum.accumulate(times + (given[count - 1] - times[count - 1]) * fading)


def evened(stamps: Array) -> Array:
    """One sensor's stamps, in order."""
    if len(stamps) < _FEWEST:
        return stamps
    lag = min(_SPAN, len(stamps) // 3)
    period = float(np.median(stamps[lag:] - stamps[:-lag])) / lag
    if not (period > 0 and _is_misstamped(stamps, period)):
        return stamps
    for _ in range(2):  # Gaps lengthen the first estimate of the period.
        runs = np.split(stamps, _gaps(stamps, period))
        counts = [np.arange(len(run)) - (len(run) - 1) / 2 for run in runs]
        slope = sum(n @ (run - run[0]) for n, run in zip(counts, runs, strict=True))
        period = float(slope / sum(n @ n for n in counts)) if slope > 0 else period
    return np.maximum.accumulate(np.concatenate([_straightened(run, period) for run in runs]))


def _is_misstamped(stamps: Array, period: float) -> bool:
    steps = np.diff(stamps)
    if (within := np.percentile(steps, 30)) < period / 4:
        # A logger that records now and then makes bursts too, but at a rate that a chip could have.
        return bool(within < _SHORTEST_PERIOD or np.median(steps[steps >= period]) < _LONGEST_PAUSE)
    # Exact stamps with samples lost at random are uneven too, but their error grows with the stretch.
    lag = min(50, len(stamps) // 3)
    short = np.ptp(np.percentile(steps, [5, 95]))
    long = np.ptp(np.percentile(stamps[lag:] - stamps[:-lag], [10, 80]))
    return bool(short > _EVEN * period and long < 1.5 * short)


def _gaps(stamps: Array, period: float) -> NDArray[np.intp]:
    """The first sample after each pause that the samples which follow do not make up."""
    steps = np.diff(stamps)
    pauses = np.flatnonzero(steps > 1.5 * period)
    if not len(pauses):
        return pauses
    lateness = stamps - stamps[0] - period * np.arange(len(stamps))
    ends = pauses + np.minimum(2 * steps[pauses] / period + 20, 4 * _SPAN).astype(int)
    windows = np.column_stack([pauses + 1, np.minimum(ends, len(stamps))]).ravel()
    lost = np.minimum.reduceat(np.append(lateness, 0), windows)[::2] - lateness[pauses]
    jitter = max(-np.percentile(lost, 10), 0)
    # Where pauses are the rule, it is whole bursts that are lost. One that is merely cut short is no gap.
    usual = np.median(steps[pauses])
    least = 0.8 * usual if len(pauses) > 5 and len(pauses) * usual > period * len(stamps) / 2 else 0
    at_the_end = ends > len(stamps)  # with too few samples left to make it up
    return np.asarray(pauses[lost > np.maximum(0.6 * period + jitter, least * (1 + at_the_end))] + 1)


def _straightened(run: Array, period: float) -> Array:
    numbers = np.arange(len(run))
    blocks = np.array_split(numbers, max(len(run) // _SPAN, 1))
    lateness = [np.median(run[block] - period * block) for block in blocks]
    return np.asarray(period * numbers + np.interp(numbers, [block.mean() for block in blocks], lateness))
