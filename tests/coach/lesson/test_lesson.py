import itertools
from dataclasses import replace

import numpy as np
import pytest

from kinesuit.clinic.store import Prescription
from kinesuit.coach import phrases
from kinesuit.coach.exercise import Side, library
from kinesuit.coach.lesson import Lesson, Line, Outcome, Phase, Plan, Repetition, suggested_level
from kinesuit.coach.lesson.lesson import LOST_SECONDS
from kinesuit.coach.lesson.narrator import QUIET_SECONDS
from kinesuit.coach.lesson.replay import Replay
from kinesuit.coach.lesson.run import PATIENCE_SECONDS
from kinesuit.coach.lesson.script import REST_SECONDS
from kinesuit.link.events import Health
from kinesuit.link.segments import Segment
from kinesuit.motion import quaternion, stance
from kinesuit.motion.body.prompt import Prompt
from kinesuit.motion.mirror import mirror_pose
from kinesuit.motion.pose import Pose
from kinesuit.sources.source import Update
from tests.coach.classroom import SUIT, Classroom, copying, plan_of

LUNGE = "straight-line-lunge"
LEGS = {Segment(f"{side}_{part}") for side in ("left", "right") for part in ("thigh", "shank")}
KNEES_MORE = "Bend your knees more."


def shallow(share=0.7):
    motion = stance.smaller(library.load("double-leg-squat").motion, share)
    return lambda lesson: motion.pose_at(lesson.expert_time)


def mirroring(lesson):
    return mirror_pose(lesson.plan.exercise.motion.pose_at(lesson.expert_time))


@pytest.mark.parametrize("name", [exercise.id for exercise in library.bundled()])
def test_a_true_copy_in_a_standard_suit_is_never_corrected(name):
    room = Classroom(plan_of(name))
    (made,) = room.finish()
    assert made.score.form > 97
    assert (made.skipped, made.score.findings) == ((), ())
    own = {milestone.description for milestone in made.exercise.milestones}
    assert set(room.said) - own <= {"Three.", "Two.", "One.", phrases.GO, phrases.HOLD}


def test_the_demonstration_describes_each_milestone_without_cutting_itself_short():
    room = Classroom(plan_of("tree", watch=True))
    exercise = room.until(lambda lesson: lesson.phase is Phase.PERFORM).exercise
    descriptions = [milestone.description for milestone in exercise.milestones]
    assert room.said[:6] == [exercise.description, phrases.WATCH, *descriptions, phrases.YOUR_TURN]
    lines = [(time, event.text) for time, event in room.events if isinstance(event, Line)][:7]
    assert all(after - time > 0.06 * len(text) for (time, text), (after, _) in itertools.pairwise(lines))


def test_the_expert_waits_until_the_posture_is_reached_and_held():
    room = Classroom(plan_of(), shallow())
    lesson = room.until_waiting()
    room.wait(6)
    assert lesson.expert_time == pytest.approx(1.8)
    assert set(lesson.run.feedback.marks) >= LEGS
    assert Segment.HEAD not in lesson.run.feedback.marks
    room.act = copying
    room.wait(0.9)
    assert lesson.expert_time == pytest.approx(1.8)
    assert not lesson.run.feedback.marks
    room.wait(0.3)
    assert lesson.expert_time > 1.8


def test_a_correction_is_spoken_without_nagging():
    room = Classroom(plan_of(repetitions=4), shallow())
    assert [made.skipped for made in room.finish()] == [("Squat",)] * 4
    advice = {KNEES_MORE, phrases.GO_FURTHER}
    times = [time for time, event in room.events if isinstance(event, Line) and event.text in advice]
    assert min(np.diff(times)) >= QUIET_SECONDS
    assert room.time > 70
    assert 1 <= room.said.count(KNEES_MORE) <= 3


def test_the_correction_names_the_side():
    def straight_left_knee(lesson):
        pose = copying(lesson)
        pose.rotations[stance.SHANKS[0]] = pose.rotations[stance.THIGHS[0]]
        return pose

    room = Classroom(plan_of(), straight_left_knee)
    room.finish()
    assert "Bend your left knee more." in room.said


def test_standing_up_skips_a_milestone_and_so_do_patience_and_a_key():
    def seconds_to_skip(act, key=False):
        room = Classroom(plan_of(), shallow())
        lesson = room.until_waiting()
        room.act, start = act, room.time
        if key:
            lesson.skip()
        room.until(lambda lesson: lesson.run.skipped)
        return room.time - start

    assert seconds_to_skip(shallow()) == pytest.approx(PATIENCE_SECONDS, abs=0.2)
    assert seconds_to_skip(lambda _: Pose()) == pytest.approx(2, abs=0.2)
    assert seconds_to_skip(shallow(), key=True) < 0.1


def test_standing_still_scores_low():
    (made,) = Classroom(plan_of(), lambda _: Pose()).finish()
    assert made.score.form < 10


def test_a_player_who_is_quicker_than_the_expert_is_not_left_waiting():
    def ahead(lesson):
        return lesson.exercise.motion.pose_at(lesson.expert_time * 1.2)

    exercise = plan_of().exercise
    flowing = replace(exercise, milestones=tuple(replace(m, hold=0) for m in exercise.milestones))
    (made,) = Classroom(Plan(flowing, watch=False), ahead).finish()
    assert made.skipped == ()


def test_repetitions_sides_and_sets_are_counted_with_rests_between():
    room = Classroom(plan_of(LUNGE, sets=2, repetitions=2, both_sides=True))
    made = [(r.set_number, r.exercise.side) for r in room.finish()]
    assert made == [(number, side) for number in (1, 2) for side in ("right", "left") for _ in range(2)]
    assert [room.said.count(words) for words in (phrases.OTHER_SIDE, phrases.REST)] == [2, 1]
    ends = [time for time, event in room.events if isinstance(event, Repetition)]
    assert ends[4] - ends[3] > REST_SECONDS > ends[3] - ends[2]


def test_a_half_done_prescription_is_taken_up_where_it_was_left():
    made = Classroom(plan_of(sets=2, repetitions=3, done_before=4)).finish()
    assert [repetition.set_number for repetition in made] == [2, 2]


def test_facing_does_not_matter():
    def turned(lesson):
        pose = copying(lesson)
        return replace(
            pose, rotations=quaternion.multiply(quaternion.about(quaternion.Z, 2.5), pose.rotations)
        )

    (made,) = Classroom(plan_of(LUNGE), turned).finish()
    assert made.skipped == ()
    assert made.score.form > 97


def test_the_expert_changes_to_the_players_side_and_then_asks_for_the_other():
    room = Classroom(plan_of(LUNGE, both_sides=True), mirroring)
    room.until(lambda lesson: lesson.repetitions)
    room.act = copying
    first, second = room.finish()
    assert (first.exercise.side, second.exercise.side) == (Side.LEFT, Side.RIGHT)
    assert first.skipped == ()
    assert first.score.form > 95


def test_a_prescribed_side_is_not_changed():
    (made,) = Classroom(plan_of(LUNGE, fixed_side=True), mirroring).finish()
    assert (made.exercise.side, made.skipped) == (Side.RIGHT, ("Lunge",))
    assert made.score.form < 60


def test_only_segments_with_sensors_are_judged():
    def arms_down(lesson):
        pose = copying(lesson)
        pose.rotations[1:9] = quaternion.IDENTITY
        return pose

    worn = frozenset({Segment.RIGHT_THIGH, Segment.RIGHT_SHANK})
    room = Classroom(plan_of(), arms_down, worn)
    (made,) = room.finish()
    assert room.said[0] == phrases.SOME_JUDGED
    assert (made.skipped, set(made.score.judged)) == ((), worn)
    assert made.score.form > 97


def test_sensors_that_cannot_see_the_exercise_give_no_score():
    room = Classroom(plan_of("side-arm-raise"), tracked=frozenset(LEGS))
    assert [made.score for made in room.finish()] == [None]
    assert room.said[0] == phrases.NONE_JUDGED


@pytest.mark.parametrize("seconds", [3, LOST_SECONDS + 1])
def test_a_lost_sensor_pauses_and_never_counts_against_the_player(seconds):
    room = Classroom(plan_of())
    lesson = room.until_waiting()
    room.tracked, room.act = SUIT - {Segment.LEFT_SHANK}, shallow(0.3)
    room.wait(2)
    assert (lesson.phase, lesson.lost, room.said[-1]) == (Phase.PAUSED, {"left_shank"}, phrases.SENSOR_LOST)
    room.wait(seconds - 2)
    back = seconds < LOST_SECONDS
    room.tracked, room.act = SUIT if back else room.tracked, copying
    (made,) = room.finish()
    assert (phrases.CARRY_ON if back else phrases.CARRY_ON_WITHOUT) in room.said
    assert set(made.score.judged) == room.tracked
    assert (made.skipped, made.score.findings) == ((), ())


@pytest.mark.parametrize(
    ("update", "phase", "words"),
    [
        (Update(link_fault="COM3 was unplugged"), Phase.PAUSED, phrases.LINK_LOST),
        (Update(sensors=[Health(0, s, present=False) for s in SUIT]), Phase.PAUSED, phrases.SENSOR_LOST),
        (Update(prompt=Prompt("Stand still")), Phase.CALIBRATE, "Stand still"),
        (Update([Pose(time=1e4, tracked=SUIT)]), Phase.READY, phrases.AGAIN),
    ],
)
def test_an_interrupted_repetition_is_taken_again_and_earlier_ones_are_kept(update, phase, words):
    room = Classroom(plan_of(repetitions=2))
    room.until(lambda lesson: lesson.repetitions)
    lesson = room.until_waiting()
    room.tell(update)
    room.tell(replace(update, poses=()))
    assert (lesson.phase, lesson.run, room.said[-1], room.said.count(words)) == (phase, None, words, 1)
    assert [made.score.form > 97 for made in room.finish()] == [True, True]


def test_a_pause_lasts_until_it_is_ended_whatever_the_link_does():
    room = Classroom(plan_of())
    lesson = room.until_waiting()
    lesson.toggle_pause()
    room.tell(Update(link_fault="gone"))
    room.wait(30)
    assert lesson.phase is Phase.PAUSED
    lesson.toggle_pause()
    assert len(room.finish()) == 1


def test_going_beyond_an_allowed_range_is_warned_of_at_once():
    squat = library.load("double-leg-squat")
    item = Prescription(squat, 1, 1, 1, None, allowed={"left_knee_flexion": (-5, 60)})
    plan = Plan(item.tailored(), watch=False, outside=item.outside_now)
    assert not Classroom(plan).finish()[0].beyond_range

    room = Classroom(plan, lambda lesson: squat.motion.pose_at(lesson.expert_time))
    lesson = room.until_waiting()
    assert room.said[-1] == phrases.BEYOND_RANGE
    assert lesson.run.feedback.advice == "Bend your left knee less."
    assert room.finish()[0].beyond_range


@pytest.mark.parametrize("sizes", [[1, 0, 7], [50]])
def test_the_frame_rate_changes_nothing(sizes):
    room = Classroom(plan_of(repetitions=2), shallow(0.9))
    expected = room.finish()
    lesson, poses, events = Lesson(room.lesson.plan), iter(room.poses), []
    for size in itertools.islice(itertools.cycle(sizes), len(room.poses)):
        events += lesson.advance(Update(list(itertools.islice(poses, size))))
    assert [made.score for made in lesson.repetitions] == [made.score for made in expected]
    assert [event.text for event in events if isinstance(event, Line)] == room.said


def test_levels_and_the_summary_follow_the_results():
    good, poor = (Classroom(plan_of(), act).finish()[0].score for act in (copying, shallow(0.5)))
    assert suggested_level(1, 3, [good] * 3) == 2
    assert suggested_level(1, 3, [poor] * 3) == 0
    assert suggested_level(1, 3, [poor] * 30 + [good] * 12) == 2
    assert suggested_level(1, 3, [good] * 2) == suggested_level(1, 3, [good] * 4 + [poor] * 2) == 1
    assert (suggested_level(2, 3, [good] * 3), suggested_level(0, 3, [poor] * 3)) == (2, 0)
    outcome = Outcome.of([good, poor, poor])
    assert outcome.form == pytest.approx((good.form + 2 * poor.form) / 3)
    assert outcome.faults[0] == (poor.findings[0], 2)


def test_playback_shows_the_expert_waiting_and_the_limbs_that_were_off():
    (made,) = Classroom(plan_of(), shallow(0.8)).finish()
    replay = Replay(made)
    expert, _, marks = replay.at(8.0)
    assert expert.time == pytest.approx(1.8)
    assert set(marks) >= LEGS
    wanted, reached = replay.traces["left_knee_flexion"]
    assert (wanted.max(), reached.max()) == pytest.approx((95, 76), abs=2)
    assert replay.at(replay.duration)[0].position[2] > 0.9


def test_all_that_the_coach_says_is_in_its_phrase_book():
    room = Classroom(plan_of(LUNGE, sets=2, both_sides=True, watch=True), lambda _: Pose())
    exercises = [made.exercise for made in room.finish()]
    own = {part.description for e in exercises for part in (e, *e.milestones)}
    assert set(room.said) - own <= set(phrases.all_phrases())
