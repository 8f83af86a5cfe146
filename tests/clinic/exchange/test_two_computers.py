"""Any order of prescribing, practising, exporting and importing, against a plain account of what happened."""

import random
from collections import Counter

import pytest


class Account:
    """What the two computers must show, kept in whole days and degrees."""

    def __init__(self):
        self.plans = [{0: (70, 1)}]
        """Each that the clinician has had: the limit and the repetitions, from each day on."""
        self.at_home = 0
        self.done, self.saved, self.arrived = Counter(), set(), set()
        self.heard, self.asked = set(), {}
        """The days that a history has given whole, and every dose that the home held on each."""

    def on(self, plan, day):
        return self.plans[plan][max(start for start in self.plans[plan] if start <= day)]

    def revise(self, day, limit, count):
        (old_limit, old_count), plan = self.on(-1, day), dict(self.plans[-1])
        for start, (its_limit, its_count) in self.plans[-1].items():
            if start > day:
                its_limit = limit if its_limit == old_limit else its_limit
                plan[start] = (
                    min(its_limit, limit) if limit < old_limit else its_limit,
                    count if its_count == old_count else its_count,
                )
        self.plans.append(plan | {day: (limit, count)})


@pytest.mark.parametrize("seed", range(5))
def test_nothing_is_lost_doubled_loosened_or_misreported(world, pair, seed):
    (clinic, home), chance, true = pair, random.Random(seed), Account()
    programmes, histories = [], []

    def check_adherence():
        for due in clinic.review().dues:
            day = (due.day - world.date(0)).days
            if day in true.heard:
                assert (due.done, due.unknown) == (true.done[day], 0) and due.wanted in true.asked[day]
            elif day < world.day:
                assert due.done <= true.done[day] and due.unknown == due.remaining

    def deliver(file, ids, days):
        clinic.take(file)
        true.arrived |= ids
        true.heard |= days
        assert sorted(attempt.id for attempt in clinic.store.attempts.of(clinic.player)) == sorted(
            true.arrived
        )
        check_adherence()

    for _ in range(50):
        true.asked.setdefault(world.day, set()).add(true.on(true.at_home, world.day)[1])
        step = chance.choice(["night"] * 3 + ["practise", "revise", "meddle"] + ["send", "arrive"] * 3)
        if step == "night":
            world.day += 1
        elif step == "practise":
            made = home.practise(chance.randint(1, 3))
            true.done[world.day] += len(made)
            true.saved |= {(attempt.id, world.day) for attempt in made}
        elif step == "revise":
            limit, count = chance.choice([50, 60, 80, 90]), chance.randint(1, 3)
            starts = chance.choice([None, world.day + chance.randint(1, 4)])
            clinic.prescribe(knee=limit, repetitions=count, starts=starts)
            true.revise(starts or world.day, limit, count)
            programmes.append((clinic.programme(), len(true.plans) - 1))
        elif step == "meddle":
            home.prescribe(knee=chance.choice(["none", 120]), repetitions=9)
        elif step == "send":
            first = chance.choice([0, chance.randint(0, world.day)])
            ids = {id for id, day in true.saved if day >= first}
            histories.append((home.history(first or None), ids, set(range(first, world.day))))
        elif programmes and chance.random() < 0.5:
            file, plan = chance.choice(programmes[-3:])
            home.take(file)
            true.at_home = max(true.at_home, plan)
        elif histories:
            deliver(*chance.choice(histories))
        assert (clinic.knee(), home.knee()) == (
            true.on(-1, world.day)[0],
            true.on(true.at_home, world.day)[0],
        )

    true.asked.setdefault(world.day, set()).add(true.on(true.at_home, world.day)[1])
    world.day += 1
    deliver(home.history(), {id for id, _ in true.saved}, set(range(world.day)))
    assert [(due.day - world.date(0)).days for due in clinic.review().dues] == list(range(world.day))
