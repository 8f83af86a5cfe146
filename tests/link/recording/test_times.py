import numpy as np
import pytest

from kinesuit.link.recording import Recording, joined
from kinesuit.link.recording.times import evenly_taken

COUNT = 6000


def read(stamps):
    """Two sensors, whose readings are their samples' numbers."""
    numbers = np.arange(len(stamps), dtype=float).repeat(2)
    recording = Recording(
        ("head", "trunk"), stamps.repeat(2), np.tile([0, 1], len(stamps)), np.outer(numbers, np.ones(9))
    )
    evened = joined([*evenly_taken(recording.where(numbers // 700 == n) for n in np.unique(numbers // 700))])
    assert (np.diff(evened.times) >= 0).all()
    assert evened.times[0] >= 0
    head = evened.where(evened.sensor_indices == 0)
    assert (head.readings[:, 0] == numbers[::2]).all()
    return head.times


def in_bursts(size, jitter=0.0):
    def stamp(times):
        last = np.minimum(np.arange(len(times)) // size * size + size - 1, len(times) - 1)
        delays = np.random.default_rng(0).uniform(0, jitter, len(times))
        return np.maximum.accumulate(times[last] + delays[last]) + np.arange(len(times)) % size * 1e-5

    return stamp


def at_random(times):
    arrivals = np.random.default_rng(1).uniform(0.01, 0.06, 10 * len(times)).cumsum()
    return arrivals[np.searchsorted(arrivals, times)]


LOGGERS = {
    "pairs": (100, in_bursts(2)),
    "fives": (100, in_bursts(5)),
    "late fives": (200, in_bursts(5, jitter=0.015)),
    "thirties": (104, in_bursts(30, jitter=0.01)),
    "at random": (100, at_random),
    "jitter": (100, in_bursts(1, jitter=0.006)),
    "to the millisecond": (120, lambda times: times.round(3)),
    "to 10 ms": (60, lambda times: times.round(2)),
    "to 10 ms, slower than the samples": (120, lambda times: times.round(2)),
    "to a tenth": (100, lambda times: times.round(1)),
}


@pytest.mark.parametrize("logger", LOGGERS)
def test_stamps_are_read_as_evenly_taken(logger):
    rate, stamp = LOGGERS[logger]
    assert np.diff(read(stamp(np.arange(COUNT) / rate))) * rate == pytest.approx(1, abs=0.01)


@pytest.mark.parametrize("logger", LOGGERS)
@pytest.mark.parametrize("seconds", [0.3, 20])
def test_a_real_gap_stays_where_it_was(logger, seconds):
    rate, stamp = LOGGERS[logger]
    times = np.arange(COUNT) / rate + seconds * (np.arange(COUNT) >= 1200)
    steps = np.diff(read(stamp(times)))
    assert steps[1197:1202].max() == pytest.approx(seconds, abs=0.04)
    assert np.delete(steps, range(1197, 1202)) * rate == pytest.approx(1, abs=0.02)


def test_a_stall_that_lost_nothing_is_no_gap():
    stamps = in_bursts(5)(np.arange(COUNT) / 100)
    stamps[1000:1100] = stamps[1099]
    assert np.diff(read(stamps)) == pytest.approx(0.01, rel=0.01)


@pytest.mark.parametrize("lost", [0, 0.01, 0.1, 0.3])
def test_exact_stamps_are_left_alone_whatever_is_missing(lost):
    stamps = (np.arange(COUNT) / 60).round(6)[np.random.default_rng(2).random(COUNT) >= lost]
    assert np.array_equal(read(stamps), stamps)


def test_a_logger_that_records_now_and_then_keeps_its_gaps():
    stamps = np.arange(COUNT) / 200 + np.arange(COUNT) // 200 * 4
    assert np.array_equal(read(stamps), stamps)


def test_a_clock_that_wanders_is_followed():
    times = np.linspace(0.00999, 0.01001, 10 * COUNT).cumsum()
    assert np.ptp(read(in_bursts(5)(times)) - times) < 0.005
