"""Programmes and results for tests."""

from dataclasses import replace
from datetime import date, datetime, time, timedelta
from functools import cache

import numpy as np

from harness.patient import perform
from kinesuit.clinic import prescribing
from kinesuit.clinic.store import Programme
from kinesuit.coach.exercise import library
from kinesuit.coach.limits import within
from kinesuit.coach.scoring import score

TODAY = date.today()
MONDAY = TODAY - timedelta(TODAY.weekday() + 21)
SQUAT, LUNGE = "double-leg-squat", "straight-line-lunge"


def exercises():
    return [library.load(SQUAT), library.load(LUNGE)]


def prescribed(exercise=SQUAT, **cells):
    row = {"exercise": exercise, **{key.replace("_", " "): str(value) for key, value in cells.items()}}
    return prescribing.prescribe(row, [library.load(exercise)])


def at(day, hour=9):
    """`day` counts from `MONDAY`."""
    return datetime.combine(MONDAY + timedelta(day), time(hour)).astimezone()


def programme(items, day=0, **terms):
    return Programme(tuple(items), at(day).date(), issued=at(day, 8), **terms)


def taught(item):
    return within(item.allowed, item.tailored())


@cache
def performed(exercise, impairment, tracked=None):
    motion = perform(exercise.motion, impairment, np.random.default_rng(1))
    motion = replace(motion, tracked=tracked or motion.tracked)
    return motion, score(exercise, motion, either_side=False)


def save(
    store, player, item=None, day=0, count=1, impairment=0.0, simulated=False, exercise=None, tracked=None
):
    """Returns the last repetition. `exercise` is what was done, if it is not what `item` asks."""
    exercise = exercise or (taught(item) if item else library.load(SQUAT))
    for number in range(count):
        attempt = store.attempts.save(
            player,
            exercise,
            *performed(exercise, impairment, tracked),
            lesson=f"day {day}",
            level=item.level if item else 1,
            set_number=1,
            simulated=simulated,
            prescription=item,
            time=at(day) + timedelta(seconds=number),
        )
    return attempt
