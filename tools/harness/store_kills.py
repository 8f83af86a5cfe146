"""Kills a lesson that is saving its results, and looks at what the store is left with.

The simulated student takes it through the firmware, with no window and faster than real time.
"""

import multiprocessing
import random
import sqlite3
import tempfile
import time
from contextlib import closing, suppress
from dataclasses import replace
from multiprocessing.connection import Connection
from pathlib import Path

from harness.rehearsal import rehearse
from kinesuit.clinic.store import Store, new_lesson
from kinesuit.coach.exercise import library
from kinesuit.coach.lesson import Plan, Repetition
from kinesuit.errors import KinesuitError

NAME = "Simulated patient"
_REPETITION_SECONDS = 1.0
"""About what one takes at this speed."""
_PATIENCE_SECONDS = 60


def take_lesson(path: Path, saved: Connection) -> None:
    """Sends each repetition's id once the store has accepted it."""
    store, exercise, lesson = Store(path), library.load("double-leg-squat"), new_lesson()
    with store.transaction():
        player = store.players.find(NAME) or store.players.add(NAME)

    def keep(made: Repetition) -> None:
        assert made.score
        attempt = store.attempts.save(
            player, exercise, made.motion, made.score, lesson=lesson, level=1, set_number=1, simulated=True
        )
        saved.send(attempt.id)

    rehearse(Plan(replace(exercise, sets=1, repetitions=1000), watch=False), keep=keep)


def kill_one(path: Path, delay: float, mid_write: bool) -> set[str]:
    """Returns the ids that were reported saved. With `mid_write`, it waits for a transaction to be open."""
    receiver, sender = multiprocessing.Pipe(duplex=False)
    process = multiprocessing.get_context("spawn").Process(target=take_lesson, args=(path, sender))
    process.start()
    sender.close()
    try:
        ids = {receiver.recv()}
        time.sleep(delay)
        deadline = time.monotonic() + _PATIENCE_SECONDS
        while mid_write and not _journal(path).exists() and time.monotonic() < deadline:
            time.sleep(0.0005)
    finally:
        process.kill()
        process.join()
    with receiver, suppress(EOFError):
        while True:
            ids.add(receiver.recv())
    return ids


def is_whole(path: Path, saved: set[str]) -> bool:
    """It opens, holds all that was reported saved, and no repetition lacks its motion or its exercise."""
    try:
        store = Store(path)
        attempts = store.attempts.of(store.players.named(NAME))
        for attempt in attempts[-3:]:
            store.attempts.motion(attempt)
            store.attempts.exercise(attempt)
    except KinesuitError:
        return False
    with closing(sqlite3.connect(path)) as connection:
        sound = connection.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
        (motions,) = connection.execute("SELECT count(*) FROM motions").fetchone()
    return sound and motions == len(attempts) and saved <= {attempt.id for attempt in attempts}


def _journal(path: Path) -> Path:
    return path.with_name(f"{path.name}-journal")


def kill_lessons(kills: int) -> dict[str, object]:
    chance, saved, whole, interrupted = random.Random(1), set[str](), 0, 0
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "players.sqlite"
        for number in range(kills):
            saved |= kill_one(path, chance.uniform(0, _REPETITION_SECONDS), mid_write=number % 2 == 0)
            interrupted += _journal(path).exists()
            whole += is_whole(path, saved)
    return {
        "value": whole,
        "kills": kills,
        "inside_a_transaction": interrupted,
        "repetitions_saved": len(saved),
    }
