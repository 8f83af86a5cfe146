from dataclasses import replace

import pytest

from harness.rehearsal import rehearse
from kinesuit.coach.scoring import Fault
from kinesuit.coach.student import Effort, Student
from tests.coach.classroom import LUNGE, Classroom, plan_of


def faults(made):
    return [(finding.fault, finding.angle) for finding in made.score.findings]


def test_the_students_efforts_come_through_the_firmware_and_each_is_seen_for_what_it_is(need):
    need("g++")
    lesson = rehearse(plan_of(repetitions=5)).lesson
    knee_in, arms_up, shallow, slow, _ = lesson.repetitions
    assert lesson.partial == 1
    assert faults(knee_in)[0] == (Fault.TOO_MUCH, "right_thigh_rotation")
    assert (faults(arms_up), arms_up.score.form > 85) == ([], True)
    assert set(faults(shallow)[:2]) == {
        (Fault.TOO_LITTLE, f"{side}_knee_flexion") for side in ("left", "right")
    }
    assert slow.score.form > 95 and slow.score.timing < 80


def in_class(plan, *efforts):
    student = Student(efforts=efforts)

    def act(lesson):
        student.watch(lesson)
        return [student(room.time + n / 100) for n in range(4)][-1]

    return (room := Classroom(plan, act))


@pytest.mark.parametrize("name", ["warrior-two", "triangle"])
def test_a_shallow_posture_is_not_blamed_for_faults_that_it_lacks(name):
    room = in_class(plan_of(name, repetitions=2), Effort(depth=0.88), Effort(gives_up=True))
    (made,) = room.finish()
    assert (made.score.form > 75, faults(made), room.lesson.partial) == (True, [], 1)


def test_a_gentle_repetition_does_not_end_before_the_player_has_stood_up():
    plan = plan_of(LUNGE, repetitions=2)
    for made in in_class(replace(plan, exercise=plan.exercise.at_level(0)), Effort(tempo=0.7)).finish():
        assert (made.score.stretches[-1].form > 95, faults(made)) == (True, [])
