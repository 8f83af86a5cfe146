"""Takes a lesson in simulated time, with no firmware between the wearer and the rules."""

from dataclasses import replace

from kinesuit.coach.exercise import library
from kinesuit.coach.lesson import Lesson, Line, Phase, Plan
from kinesuit.link.segments import STANDARD_SEGMENTS
from kinesuit.motion.body.inference import complete
from kinesuit.sources.source import Update

SUIT = frozenset(STANDARD_SEGMENTS)
STEP = 0.04


def plan_of(name="double-leg-squat", sets=1, repetitions=1, **options):
    exercise = replace(library.load(name), sets=sets, repetitions=repetitions)
    return Plan(exercise, **{"watch": False, **options})


def copying(lesson):
    """A player who does just what the expert does."""
    return lesson.exercise.motion.pose_at(lesson.expert_time if lesson.phase is Phase.PERFORM else 0)


class Classroom:
    def __init__(self, plan, act=copying, tracked=SUIT):
        self.lesson, self.act, self.tracked = Lesson(plan), act, tracked
        self.time, self.poses, self.events = 0.0, [], []

    def step(self):
        self.time += STEP
        pose = self.act(self.lesson)
        rotations = pose.rotations.copy()
        complete(rotations, self.tracked)
        self.poses.append(replace(pose, time=self.time, rotations=rotations, tracked=self.tracked))
        self.tell(Update(self.poses[-1:]))

    def tell(self, update):
        self.events += [(self.time, event) for event in self.lesson.advance(update)]

    def wait(self, seconds):
        for _ in range(round(seconds / STEP)):
            self.step()

    def until(self, condition):
        while not condition(self.lesson):
            assert self.time < 600, f"still in {self.lesson.phase}"
            self.step()
        return self.lesson

    def finish(self):
        return self.until(lambda lesson: lesson.phase is Phase.DONE).repetitions

    def until_waiting(self):
        return self.until(lambda lesson: lesson.run and lesson.run.time and not lesson.run.moving)

    @property
    def said(self):
        return [event.text for _, event in self.events if isinstance(event, Line)]
