from dataclasses import replace

import pytest

from harness.rehearsal import rehearse
from kinesuit.coach.lesson import Outcome
from kinesuit.coach.scoring import Fault
from kinesuit.coach.student import Faults, Student
from tests.coach.classroom import Classroom, plan_of


def test_the_students_faults_come_through_the_firmware_and_are_found(need):
    need("g++")
    first, second = rehearse(plan_of("straight-line-lunge", repetitions=2)).lesson.repetitions
    assert first.skipped == second.skipped == ()
    assert (Fault.TOO_MUCH, "right_thigh_rotation") in [(f.fault, f.angle) for f in first.score.findings]
    assert Outcome.of([first.score]).faults[0][0].advice == "Turn your right knee outward."
    assert any(shown.marks for shown in first.shown)
    assert 70 < first.score.form < 99
    assert first.score.timing < second.score.timing


@pytest.mark.parametrize("name", ["warrior-two", "triangle"])
def test_a_shallow_posture_is_not_blamed_for_faults_that_it_lacks(name):
    student = Student(faults=Faults(habits=(0.6,)))

    def act(lesson):
        student.watch(lesson)
        return [student(room.time + n / 100) for n in range(4)][-1]

    room = Classroom(plan_of(name, repetitions=2), act)
    for made in room.finish():
        assert made.score.form > 85
        assert all(finding.amount < 30 for finding in made.score.findings)


def test_a_gentle_repetition_does_not_end_before_the_player_has_stood_up(need):
    need("g++")
    plan = plan_of("straight-line-lunge", repetitions=2)
    for made in rehearse(replace(plan, exercise=plan.exercise.at_level(0))).lesson.repetitions:
        assert made.score.stretches[-1].form > 85
        assert Fault.INCOMPLETE not in [finding.fault for finding in made.score.findings]
