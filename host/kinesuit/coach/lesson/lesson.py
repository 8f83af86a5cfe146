"""A lesson's script, driven by a source, and interrupted by calibration, lost sensors and the player.

Ticks are counted off the poses' own stamps, so the frame rate cannot matter.
"""

from collections.abc import Callable, Iterator
from dataclasses import replace

from kinesuit.coach import phrases
from kinesuit.coach.lesson.cues import Chime, Event, Line
from kinesuit.coach.lesson.narrator import reading_time
from kinesuit.coach.lesson.plan import Plan
from kinesuit.coach.lesson.run import TICK
from kinesuit.coach.lesson.script import Phase, Script
from kinesuit.link.segments import Segment
from kinesuit.motion.pose import Pose
from kinesuit.sources.source import Update

LOST_SECONDS = 15
"""After this long the lesson goes on without a sensor."""
GAP_SECONDS = 0.5
"""A repetition with a longer gap in its poses is taken again."""


class Lesson(Script):
    def __init__(self, plan: Plan, speech_seconds: Callable[[Line], float] = reading_time) -> None:
        super().__init__(plan, speech_seconds)
        self.lost: frozenset[Segment] = frozenset()
        self._script: Iterator[None] | None = None
        self._prompt = self._link_fault = ""

    def advance(self, update: Update) -> list[Event]:
        """Call with every update. Events caused by `skip` and `toggle_pause` come with the next."""
        prompt, poses = update.prompt.text if update.prompt else "", update.poses
        # With every sensor gone there are no poses to say so.
        absent = {health.sensor for health in update.sensors if not health.present}
        if not poses and self._worn and self._worn <= absent:
            poses = [replace(self._pose, tracked=frozenset())]
        for pose in poses:
            if self.phase is not Phase.DONE and not prompt:
                self._follow(pose)
        if self.phase is not Phase.DONE:
            if update.link_fault and not self._link_fault and self._script:
                self._interrupt(Phase.PAUSED, self._resume(), phrases.LINK_LOST)
            elif prompt and prompt != self._prompt:
                self._worn = self.lost = frozenset()
                self._interrupt(Phase.CALIBRATE, None, prompt)
        self._prompt, self._link_fault = prompt, update.link_fault
        events, self._events[:] = list(self._events), []
        return events

    def skip(self) -> None:
        """Past the demonstration, a rest, a wait for a sensor, or the present milestone."""
        if self.phase is Phase.WATCH:
            self._watched = True
            self._interrupt(Phase.READY, self._teach())
        elif self.run:
            self.run.stop.skipped = True
        else:
            self._skipping = self.countdown > 0 and self.phase is not Phase.READY

    def toggle_pause(self) -> None:
        if self.phase is Phase.PAUSED and self._script is None:
            self._script = self._resume()
        elif self.phase not in (Phase.CALIBRATE, Phase.DONE):
            self._interrupt(Phase.PAUSED, None, phrases.PAUSED)

    def _interrupt(self, phase: Phase, script: Iterator[None] | None, words: str = "") -> None:
        """The repetition in progress is forgotten, so it cannot count against the player."""
        self.phase, self._script = phase, script
        self.run = self._take = None
        self.countdown, self._skipping = 0, False
        self._narrator.interrupt(words)

    def _follow(self, pose: Pose) -> None:
        step, before, self._pose = pose.time - self._pose.time, self._pose, pose
        if self.phase is Phase.CALIBRATE:
            # Radio nodes report one by one, so the first pose may not have them all.
            if pose.tracked and pose.tracked == before.tracked:
                self._worn = pose.tracked
                self._interrupt(Phase.READY, self._teach())
            return
        self.lost = self._worn - pose.tracked
        if self.lost & before.tracked and self._script:
            self._events.append(Chime.WARNING)
            self._interrupt(Phase.PAUSED, self._resume(), phrases.SENSOR_LOST)
        if abs(step) > GAP_SECONDS:
            step = 0.0
            if self._take:
                self._interrupt(Phase.READY, self._teach(), phrases.AGAIN)
        self._clock += max(step, 0.0)
        if self._take:
            self._take.add(self._clock, pose)
        while self._clock - self._ticked >= TICK - 1e-9:
            self._ticked += TICK
            self._narrator.tick(TICK)
            if self._script:
                next(self._script, None)

    def _resume(self) -> Iterator[None]:
        while not self._pose.tracked:
            yield
        yield from self._count_down(LOST_SECONDS, until=lambda: not self.lost)
        self._narrator.interrupt(phrases.CARRY_ON_WITHOUT if self.lost else phrases.CARRY_ON)
        self._worn, self.lost = self._pose.tracked, frozenset()
        yield from self._teach()
