"""`kinesuit coach --json`, and what its lessons leave in the store, the history and the report."""

import json
from dataclasses import replace

import numpy as np
import pytest

from harness import rehab
from kinesuit.app.lessons import Pupil, Record, Request
from kinesuit.clinic.exchange import export_history, import_file
from kinesuit.clinic.store.last_player import last_player, remember_player
from kinesuit.coach.authoring.trimming import trim
from kinesuit.coach.exercise import library
from kinesuit.coach.log import Breach, Log
from kinesuit.coach.scoring import Fault, Finding
from kinesuit.errors import KinesuitError
from kinesuit.link.segments import Segment
from kinesuit.motion.humanoid import save_motion
from kinesuit.motion.making.sequence import glide
from kinesuit.motion.pose import Pose
from tests.clinic.results import SQUAT, TODAY, at, performed, prescribed, programme, save
from tests.clinic.test_report import table, words
from tests.coach.classroom import Classroom

SQUATTING = library.load(SQUAT).motion
STANDING = glide(Pose(), Pose(), 30)


@pytest.fixture
def coach(run, tmp_path):
    def take(motion, *options):
        save_motion(tmp_path / "set.bvh", motion)
        return json.loads(run("coach", "--source", "set.bvh", "--json", *options))

    return take


@pytest.fixture
def patient(store, player):
    store.programmes.add(
        player, programme(prescribed(sets=1, repetitions=3, allowed_range="right knee bend up to 60"))
    )
    return player


def test_each_repetition_is_listed_with_its_time_and_marks_and_is_stored(coach, store):
    result = coach(rehab.as_set([SQUATTING] * 3), "--exercise", SQUAT, "--sets", "1", "--repetitions", "20")
    assert (result["player"], result["simulated"], result["breaches"]) == ("Guest", True, [])
    assert [made["score"] > 99 and made["end"] - made["start"] > 3 for made in result["repetitions"]] == [
        True
    ] * 3
    assert store.attempts.count(store.players.named("Guest")) == 3


def test_an_option_changes_only_itself_of_what_is_prescribed(store, player):
    store.programmes.add(player, programme(prescribed("hamstring-curl", side="left", level="Gentle", sets=3)))
    plan = Pupil(store, player, False).requested(Request("hamstring-curl", repetitions=2)).plan
    assert (plan.exercise.side, plan.fixed_side, plan.exercise.levels[0].name) == ("left", True, "Gentle")
    assert plan.total == 6


def test_standing_still_completes_nothing(coach, store, patient):
    assert coach(STANDING, "--player", "Zoë")["repetitions"] == []
    assert [due.done for due in store.due(patient, simulated=True)] == [0]


@pytest.mark.parametrize(
    "lesson", [(), ("--exercise", "side-arm-raise"), ("--exercise", SQUAT, "--sets", "5")]
)
def test_a_breach_in_a_repetition_that_never_ends_reaches_the_clinician(
    coach, store, patient, clinic, tmp_path, lesson
):
    result = coach(trim(SQUATTING, 0, 1.9), *lesson)
    assert (result["player"], result["repetitions"]) == ("Zoë", [])
    assert [(b["angle"], round(b["peak"])) for b in result["breaches"]] == [("right_knee_flexion", 95)]
    export_history(store, patient, tmp_path / "history")
    for _ in range(2):
        import_file(clinic, tmp_path / "history")
    assert "outside its allowed range (up to 60°) once, by 35° at worst" in words(clinic, patient)
    assert [row["breach"] for row in table(clinic, patient, tmp_path, "lessons")] == ["right_knee_flexion"]


def test_a_breach_is_on_the_disk_at_once_and_an_older_history_does_not_shrink_it(
    store, patient, clinic, tmp_path
):
    pupil = Pupil(store, patient, simulated=False)
    record = Record(pupil, pupil.requested(Request()))
    for peak in (63, 90):
        record.add(Log(breaches=(Breach("right_knee_flexion", peak, (-180, 60), 1.0),)))
        export_history(store, patient, tmp_path / str(peak))
    for name in ("63", "90", "63"):
        import_file(clinic, tmp_path / name)
    assert [note.log.breaches[0].peak for note in clinic.lessons.of(patient)] == [90]


def test_an_unmeasured_lesson_is_neither_done_nor_missed_and_its_limit_is_unchecked(coach, store, patient):
    result = coach(replace(STANDING, tracked=frozenset({Segment.PELVIS, Segment.TRUNK, Segment.HEAD})))
    assert (result["unmeasured"], result["unchecked"], result["repetitions"]) == (
        True,
        ["right_knee_flexion"],
        [],
    )
    assert [(due.done, due.unknown, due.pending) for due in store.due(patient, simulated=True)] == [
        (0, 3, False)
    ]
    page = words(store, patient)
    assert "right knee bend was unchecked in 1 lesson" in page and "1 lesson went unmeasured" in page


def test_only_the_side_that_the_sensors_miss_is_unmeasured(store, player):
    store.programmes.add(player, programme(prescribed("hamstring-curl", sets=1, repetitions=1)))
    pupil = Pupil(store, player, simulated=False)
    record = Record(pupil, pupil.chosen(library.load("hamstring-curl"), 1, None, 1, 1).unwatched())
    room = Classroom(record.assignment.plan, tracked=frozenset({Segment.RIGHT_THIGH, Segment.RIGHT_SHANK}))
    room.finish()
    for _, event in room.events:
        record.add(event)
    assert {d.prescription.side: (d.done, d.unknown) for d in pupil.due()} == {
        "left": (0, 1),
        "right": (1, 0),
    }


def test_an_exercise_that_another_ones_limit_rules_out_is_not_due(run, store, player):
    run("programme", "add", "Zoë", SQUAT)
    assert "not be taught" in run(
        "programme", "add", "Zoë", "side-arm-raise", "--range", "knee bend up to 15"
    )
    assert [due.prescription.exercise.id for due in store.due(player)] == ["side-arm-raise"]


def test_where_someone_has_a_programme_nobody_is_taken_for_guest(coach, store, patient):
    store.players.add("Ana")
    with pytest.raises(KinesuitError, match="say who is practising"):
        coach(STANDING)
    assert coach(SQUATTING, "--player", "guest")["breaches"] == []


def test_importing_a_programme_chooses_its_player_in_the_menu(run, store):
    remember_player(store, store.players.add("Guest"))
    for command in (
        ("players", "add", "Ana"),
        ("programme", "add", "Ana", SQUAT),
        ("programme", "export", "Ana"),
    ):
        run(*command, home="clinic")
    run("programme", "import", "ana-programme.kinesuit")
    assert last_player(store).name == "Ana"


def test_prescribing_on_a_shared_computer_ends_the_menus_choice_of_guest(run, store, player):
    remember_player(store, store.players.add("Guest"))
    run("programme", "add", "Zoë", SQUAT)
    assert last_player(store) == player


def test_one_way_of_a_turn_is_revised_without_lifting_the_other(run, store, player):
    for limit in ("upper arm turn out up to 30", "left upper arm turn inward up to 50"):
        run("programme", "add", "Zoë", SQUAT, "--range", limit)
    limits = store.programmes.current(player).limits
    assert (limits["left_shoulder_rotation"], limits["right_shoulder_rotation"][0]) == ((-30, 50), -30)


def test_old_marks_stand_but_the_report_shows_the_new_scorer_and_counts_no_standing_still(store, player):
    (item,) = prescribed(sets=1, repetitions=2)
    store.programmes.add(player, programme([item], ends=TODAY))
    motion, result = performed(item.exercise, 0.0)
    still = Finding(Fault.INCOMPLETE, "", 0.02, 24, "The movement covered 2% of the expert's range.", "")
    for form, findings in ((41.5, ()), (3.0, (still,))):
        old = replace(result, form=form, findings=findings, version=1)
        store.attempts.save(
            player,
            item.exercise,
            motion,
            old,
            lesson="old",
            level=1,
            set_number=1,
            simulated=False,
            time=at(0),
        )
    save(store, player, item, day=1)
    assert [attempt.score.form for attempt in store.attempts.of(player)][:2] == [41.5, 3.0]
    assert [due.done for due in store.due(player, at(0).date())] == [1]
    page = words(store, player)
    assert "new scorer" in page and f"The scorer changed on {at(1).day} " in page


def test_real_squats_go_through_the_firmware_and_agree_with_the_laboratory(run, data, need, store):
    need("g++")
    source = str(data / "limbs" / "penn-squat.csv.gz")
    arguments = "--exercise", SQUAT, "--source", source, "--firmware", "hub", "--json"
    result = json.loads(run("coach", *arguments, notices=False))
    truth = np.genfromtxt(data / "limbs" / "penn-squat.truth.csv", delimiter=",", names=True)
    attempts = store.attempts.of(store.players.named("Guest"))
    assert len(result["repetitions"]) == 5
    for made, attempt in zip(result["repetitions"], attempts, strict=True):
        during = truth[(truth["t"] >= made["start"]) & (truth["t"] <= made["end"])]
        assert attempt.extremes["left_knee_flexion"][1] == pytest.approx(
            during["left_knee_flexion"].max(), abs=8
        )
        # By the laboratory they are deep, with the knees over the feet.
        assert not [f for f in made["findings"] if f["angle"].startswith(("left", "right"))]
