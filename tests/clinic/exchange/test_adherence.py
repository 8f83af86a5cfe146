"""Days that the clinic has no word of are unknown, and never missed."""

import pytest

from tests.clinic.computers import Computer
from tests.clinic.test_report import words


def live(world, home, days, missing=()):
    for _ in range(days):
        if world.day not in missing:
            home.practise()
        world.day += 1


def test_with_no_history_yet_nothing_is_missed(world, pair):
    clinic, home = pair
    live(world, home, 3)
    assert clinic.adherence() == (None, [0, 1, 2])
    with clinic.used():
        assert "no word of the days due" in words(clinic.store, clinic.player)


def test_a_part_of_a_history_speaks_only_for_its_own_days(world, pair):
    clinic, home = pair
    live(world, home, 7, missing={1})
    clinic.take(home.history(first=5))
    assert clinic.adherence() == (1, [0, 1, 2, 3, 4])
    with clinic.used():
        assert "2 of 2 prescribed days completed; 5 more unknown" in words(clinic.store, clinic.player)
    clinic.take(home.history())
    assert clinic.adherence() == (6 / 7, [])


@pytest.mark.parametrize("order", ["ab", "ba", "aba", "baab"])
def test_histories_in_any_order_agree_on_when_a_revision_arrived(world, pair, order):
    clinic, home = pair
    clinic.prescribe(repetitions=3)
    revised = clinic.programme()
    live(world, home, 2)
    files = {"a": home.history()}
    live(world, home, 3, missing={3})
    home.take(revised)
    live(world, home, 1)
    files["b"] = home.history()
    said = [clinic.take(files[name]) for name in order]
    assert ("had not reached Ana" in said[0]) == (order[0] == "a")
    assert [(due.done, due.wanted) for due in clinic.review().dues] == [(1, 1)] * 3 + [(0, 1), (1, 1), (3, 3)]


@pytest.mark.parametrize("error", [3, 90, -3, -90])
@pytest.mark.parametrize("wrong", [range(4, 7), range(4, 99), range(10, 99), range(7), range(99)])
def test_a_wrong_clock_at_home_makes_no_day_missed_and_lifts_no_limit(world, error, wrong):
    clinic, home = Computer(world, "clinic", added=True), Computer(world, "home")
    clinic.prescribe(knee=70, sets=1, repetitions=1)
    home.error = error * (0 in wrong)
    home.take(clinic.programme())
    for world.day in range(11):
        home.error = error * (world.day in wrong)
        assert home.knee() == 70
        if world.day < 10:
            home.practise(1)
    clinic.take(file := home.history())
    for later in (0, 100):
        world.day += later
        clinic.take(file)
        assert clinic.adherence()[0] in ((1, None) if error < 0 and 0 in wrong else (1,))
    assert (clinic.store.attempts.count(clinic.player), clinic.knee()) == (10, 70)


def test_a_history_from_1970_is_not_refused(world, pair):
    clinic, home = pair
    live(world, home, 2)
    home.error = -20_879
    home.practise()
    assert home.knee() == 70 and "has been wrong" in clinic.take(home.history())
    assert (clinic.store.attempts.count(clinic.player), clinic.adherence()[0]) == (3, 1)


def test_days_missed_away_from_a_wrong_clock_are_still_missed(world, pair):
    clinic, home = pair
    for error in (0, 90, 0):
        home.error = error
        live(world, home, 3, missing={1, 7})
    assert "date on the player's computer has been wrong" in clinic.take(home.history())
    assert [due.day.day for due in clinic.review().dues if due.pending] == [2, 8]
    assert clinic.adherence()[1] == [3, 4, 5]


def test_one_shared_computer_knows_every_day_and_keeps_them_when_the_player_goes_home(world):
    clinic, home = Computer(world, "clinic", added=True), Computer(world, "home")
    clinic.prescribe(sets=1, repetitions=1)
    live(world, clinic, 4, missing={2})
    assert clinic.adherence() == (3 / 4, [])
    home.take(clinic.programme())
    live(world, home, 2)
    assert clinic.adherence() == (3 / 4, [4, 5])
    clinic.take(home.history())
    assert clinic.adherence() == (5 / 6, [])
