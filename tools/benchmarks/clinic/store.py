"""The store, a history and the report, at 500 simulated repetitions and at 5,000."""

import tempfile
import time
import tracemalloc
from collections.abc import Callable
from datetime import date, datetime, timedelta
from pathlib import Path

import numpy as np

from harness.patient import perform
from kinesuit.clinic import exchange, prescribing
from kinesuit.clinic.report import Choices, Review, write_report, write_tables
from kinesuit.clinic.store import Player, Programme, Store
from kinesuit.coach.exercise import library
from kinesuit.coach.scoring import score

SMALL, LARGE = 500, 5000
_A_DAY = 20


def _fill(store: Store, player: Player, count: int) -> list[float]:
    """Returns the seconds that each save took, the wait for the disk included."""
    (item,) = prescribing.prescribe({"exercise": "double-leg-squat"}, library.bundled())
    exercise, random, first = (
        item.tailored(),
        np.random.default_rng(0),
        date.today() - timedelta(count // _A_DAY),
    )
    store.programmes.add(player, Programme((item,), first))
    motions = [perform(exercise.motion, impairment, random) for impairment in np.linspace(0, 1, _A_DAY)]
    scores = [score(exercise, motion) for motion in motions]
    morning, seconds = datetime(first.year, first.month, first.day, 9).astimezone(), []
    for number in range(count):
        day, nth = divmod(number, _A_DAY)
        start = time.perf_counter()
        store.attempts.save(
            player,
            exercise,
            motions[nth],
            scores[nth],
            lesson=str(day),
            level=item.level,
            set_number=1,
            simulated=True,
            prescription=item,
            time=morning + timedelta(day, 10 * nth),
        )
        seconds.append(time.perf_counter() - start)
    return seconds


def _cost(job: Callable[[str], object]) -> dict[str, float]:
    """Tracing memory is slow, so the job runs once for each."""
    start = time.process_time()
    job("timed")
    seconds = time.process_time() - start
    tracemalloc.start()
    job("traced")
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return {"cpu_seconds": round(seconds, 3), "peak_megabytes": round(peak / 1e6, 2)}


def _at(count: int) -> tuple[dict[str, dict[str, float]], dict[str, float]]:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        store, history = Store(folder / "players.sqlite"), folder / "history.kinesuit"
        player = store.players.add("Simulated patient")
        saves = _fill(store, player, count)
        jobs = {
            "export": _cost(lambda _: exchange.export_history(store, player, history)),
            "import": _cost(lambda run: exchange.import_file(Store(folder / run), history)),
            "report": _cost(lambda _: write_report(store, player)),
            "csv": _cost(lambda _: write_tables(Review(store, player, Choices()), folder)),
        }
        return jobs, {
            "median_milliseconds_for_the_last_saves": round(1000 * float(np.median(saves[-200:])), 1),
            "store_megabytes": round(store.path.stat().st_size / 1e6, 1),
            "history_megabytes": round(history.stat().st_size / 1e6, 1),
        }


def measure() -> dict[str, object]:
    """`value` is the most that any job's time or memory grows for ten times the repetitions."""
    (small, small_sizes), (large, large_sizes) = _at(SMALL), _at(LARGE)
    growth = {
        f"{job} {cost}": round(large[job][cost] / small[job][cost], 1) for job in small for cost in small[job]
    }
    return {
        "value": max(growth.values()),
        "growth": growth,
        str(SMALL): small | small_sizes,
        str(LARGE): large | large_sizes,
    }
