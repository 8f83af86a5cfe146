"""Files as each release wrote them. They are never rewritten: a new format adds new samples."""

import shutil
from datetime import date

import pytest

from kinesuit.bundled_files import SOURCE_ROOT
from kinesuit.clinic import prescribing, sheet
from kinesuit.clinic.exchange import import_file
from kinesuit.clinic.report import write_report
from kinesuit.clinic.store import Store
from tests.clinic.results import exercises

RELEASED = SOURCE_ROOT / "tests" / "released"


def check_prescriptions(items):
    assert [
        ",".join(row[column] for column in prescribing.COLUMNS) for row in prescribing.rows_of(items)
    ] == [
        "Double-leg squat,,2,4,Mon Wed Fri,Standard,,right knee bend up to 70°,Stop if it hurts",
        "Straight-line lunge,both,1,3,daily,Gentle,thigh turn ±8°,,",
    ]
    assert [item.tailored().side for item in items] == [None, "left", "right"]


def check_results(store):
    player = store.players.named("Simulated patient")
    check_prescriptions(store.programmes.revisions(player)[0].prescriptions)
    squat, lunge = store.attempts.of(player)
    assert (squat.score.form, lunge.score.form) == pytest.approx((98.545, 77.276), abs=0.001)
    assert lunge.time.isoformat() == "2026-12-22T09:00:00+01:00" and lunge.simulated
    assert lunge.extremes["right_thigh_rotation"][1] == pytest.approx(35.6, abs=1)
    assert (len(store.attempts.motion(lunge)), store.attempts.exercise(lunge).side) == (208, "right")
    assert [due.done for due in store.due(player, date(2026, 12, 21), simulated=True)] == [1, 0, 0]
    assert "Right thigh turn was" in write_report(store, player).read_text(encoding="utf-8")


def test_a_version_1_store(tmp_path):
    store = Store(shutil.copy(RELEASED / "players-v1.sqlite", tmp_path / "players.sqlite"))
    check_results(store)
    assert [(entry.score, entry.steering) for entry in store.high_scores.best()] == [(12, "nod")]


def test_a_version_1_history(store):
    import_file(store, RELEASED / "history-v1.kinesuit")
    check_results(store)


def test_a_version_1_programme(store):
    player = import_file(store, RELEASED / "programme-v1.kinesuit").player
    check_prescriptions(store.programmes.revisions(player)[0].prescriptions)


@pytest.mark.parametrize("name", ["players-v2.sqlite", "history-v2.kinesuit", "programme-v2.kinesuit"])
def test_version_2(store, tmp_path, name):
    if name.endswith(".sqlite"):
        store = Store(shutil.copy(RELEASED / name, tmp_path / "players.sqlite"))
    else:
        import_file(store, RELEASED / name)
    player = store.players.named("Simulated patient")
    limits = {"right_knee_flexion": (-180, 70), "left_shoulder_rotation": (-30, 225)}
    assert store.programmes.revisions(player)[0].limits == limits
    if not name.startswith("programme"):
        (attempt,), (note,) = store.attempts.of(player), store.lessons.of(player)
        assert (round(attempt.score.form, 3), attempt.score.version, note.id) == (71.152, 2, attempt.lesson)
        assert (note.limits, note.log.partial, note.log.unchecked) == (limits, 1, ("left_shoulder_rotation",))
        assert "once, by 12° at worst" in write_report(store, player).read_text(encoding="utf-8")


def test_a_version_1_sheet():
    check_prescriptions(sheet.read(RELEASED / "programme-v1.csv", exercises(), pytest.fail))
