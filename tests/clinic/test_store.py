import math
import sqlite3
from contextlib import closing
from dataclasses import replace
from datetime import datetime, timedelta, timezone

import numpy as np
import pytest

from kinesuit.clinic.report import write_report
from kinesuit.clinic.store import Store, StoreError, schema
from kinesuit.coach.exercise import library
from kinesuit.coach.scoring import score
from kinesuit.errors import KinesuitError
from kinesuit.motion import quaternion
from kinesuit.motion.making.mirror import mirror_motion
from tests.clinic.results import LUNGE, SQUAT, performed, prescribed, programme, save


def test_a_repetition_comes_back_as_it_was_saved(store, player):
    (item,) = prescribed(LUNGE, side="left", level="gentle")
    exercise = item.tailored()
    saved = save(store, player, item, impairment=1.0, exercise=exercise)
    motion, result = performed(exercise, 1.0, None)

    assert Store().attempts.of(player) == [saved]
    assert (saved.side, saved.level_name, saved.prescription_id, saved.score) == (
        "left",
        "Gentle",
        item.id,
        result,
    )
    kept = store.attempts.motion(saved)
    assert kept.tracked == motion.tracked
    assert np.degrees(quaternion.angle(quaternion.relative(kept.rotations, motion.rotations))).max() < 0.06
    assert saved.extremes["right_thigh_rotation"][1] == pytest.approx(30, abs=4)
    assert "left_ankle_flexion" not in saved.extremes


def test_the_side_and_the_day_are_the_players_own(store, player):
    exercise = library.load(LUNGE)
    motion = mirror_motion(exercise.motion)
    late = datetime(2026, 3, 1, 23, 30, tzinfo=timezone(timedelta(hours=-10)))
    terms = {"lesson": "a", "level": 1, "set_number": 1, "simulated": False, "time": late}
    store.attempts.save(player, exercise, motion, score(exercise, motion), **terms)
    assert [attempt.side for attempt in store.attempts.of(player, first=late.date(), last=late.date())] == [
        "left"
    ]


def test_editing_an_exercise_leaves_results_and_programmes_alone(store, player):
    library.save(replace(library.load(SQUAT), id="mine", name="Mine"))
    (item,) = prescribed("mine")
    store.programmes.add(player, programme([item]))
    saved = save(store, player, item)
    library.save(replace(library.load(LUNGE), id="mine", name="Changed"), replace=True)

    kept = store.attempts.exercise(saved)
    assert kept.name == store.programmes.current(player).prescriptions[0].exercise.name == "Mine"
    assert math.isclose(kept.motion.duration, item.exercise.motion.duration)


def test_names_ignore_case_and_spacing_but_not_accents(store, player):
    assert store.players.named("  ZOE\u0308 ") == player
    assert store.players.add("Zoe") != player
    with pytest.raises(KinesuitError, match="already a player called Zoë"):
        store.players.add("zoë")
    for name in ("", " \u200b", "a\x00b", "x" * 201):
        with pytest.raises(KinesuitError, match="name"):
            store.players.add(name)


def test_a_deleted_player_leaves_no_trace_and_takes_nothing_of_anothers(store, player, home):
    gone = store.players.add("Bartholomew'); DROP TABLE players;--")
    for one, note in ((gone, "torn ligament"), (player, "kept")):
        store.programmes.add(one, programme(prescribed(note=note)))
        store.high_scores.add(one, 7, "nod", simulated=False)
        save(store, one, count=3, impairment=float(one == gone))
        write_report(store, one)
    motion = store.attempts.packed(store.attempts.of(gone)[0])

    store.players.delete(gone)

    left = b"".join(path.read_bytes() for path in home.rglob("*") if path.is_file())
    assert [
        trace for trace in (b"artholomew", b"ligament", gone.id.encode(), motion[40:80]) if trace in left
    ] == []
    assert [len(store.attempts.motion(attempt)) > 50 for attempt in store.attempts.of(player)] == [True] * 3
    assert [entry.player for entry in store.high_scores.best()] == [player]
    with pytest.raises(StoreError, match="has been deleted"):
        save(store, gone)


def test_high_scores_keep_simulated_games_apart(store, player):
    for points, simulated in ((3, False), (9, True), (5, False)):
        store.high_scores.add(player, points, "nod", simulated=simulated)
    assert [entry.score for entry in store.high_scores.best(simulated=False)] == [5, 3]


def test_an_older_store_is_upgraded_and_a_newer_one_left_alone(store, player, monkeypatch):
    with monkeypatch.context() as later:
        later.setattr(schema, "MIGRATIONS", (*schema.MIGRATIONS, ("CREATE TABLE later (x)",)))
        assert Store().players.all() == [player]
    before = store.path.read_bytes()
    assert b"CREATE TABLE later" in before
    with pytest.raises(StoreError, match="newer Kinesuit"):
        Store()
    assert store.path.read_bytes() == before


def test_a_file_that_is_not_a_store_is_left_alone(tmp_path):
    (tmp_path / "text").write_text("not a database " * 100)
    with closing(sqlite3.connect(tmp_path / "other")) as connection:
        connection.execute("CREATE TABLE theirs (x)")
    for path in (tmp_path / "text", tmp_path / "other"):
        before = path.read_bytes()
        with pytest.raises(StoreError, match="not Kinesuit's"):
            Store(path)
        assert path.read_bytes() == before
