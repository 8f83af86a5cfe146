"""What the coach's screens share: who is playing, what is due, and where results go. It needs no display."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from datetime import date
from pathlib import Path

from kinesuit.clinic.store import Due, Player, Prescription, Store, new_lesson
from kinesuit.clinic.store.players import GUEST
from kinesuit.coach.exercise import Exercise, Side
from kinesuit.coach.lesson import Lesson, Plan, Repetition, suggested_level
from kinesuit.errors import KinesuitError
from kinesuit.sources.feed import Feed


@dataclass(frozen=True)
class Assignment:
    written: Exercise
    """With all its levels."""
    level: int
    plan: Plan
    prescription: Prescription | None = None

    @classmethod
    def chosen(
        cls, written: Exercise, level: int, side: Side | None, sets: int, repetitions: int
    ) -> "Assignment":
        """With no `side`, both are done."""
        exercise = replace(written.at_level(level), sets=sets, repetitions=repetitions)
        if side and exercise.side not in (side, None):
            exercise = exercise.mirrored()
        return cls(written, level, Plan(exercise, both_sides=side is None))

    @classmethod
    def prescribed(cls, due: Due) -> "Assignment":
        """What is left of it today, or all of it again."""
        item, done = due.prescription, due.done if due.remaining else 0
        plan = Plan(item.tailored(), fixed_side=True, done_before=done, outside=item.outside_now)
        return cls(item.exercise, item.level, plan, item)

    def unwatched(self, lead_in: int = 0) -> "Assignment":
        return replace(self, plan=replace(self.plan, watch=False, lead_in=lead_in))


@dataclass
class Session:
    store: Store
    player: Player | None
    """With none, results are kept under `GUEST`."""
    feed: Feed
    simulated: bool
    """Whether the motion is anything but a person's, here and now."""
    rewind: Callable[[], Feed] | None = None
    """Starts a recording again."""
    onlooker: Callable[[Lesson | None], None] = lambda _: None
    """Shows the lesson to a simulated wearer."""
    _played: bool = False

    def feed_for_lesson(self) -> Feed:
        if self.rewind and self._played:
            self.feed = self.rewind()
        self._played = True
        return self.feed

    def idle(self, elapsed: float) -> None:
        """Keep up with the source between lessons."""
        self._played = True
        self.feed.advance(elapsed)

    def due(self) -> list[Due]:
        player = self._known()
        return self.store.due(player, simulated=self.simulated) if player else []

    def prescribed(self) -> list[Due]:
        """What is due, then other days' exercises that have an allowed range: they keep within it."""
        player, due, today = self._known(), self.due(), date.today()
        programme = player and self.store.programmes.current(player)
        limited = [item for item in programme.prescriptions if item.allowed] if programme else []
        return due + [Due(today, item, 0) for item in limited if today.weekday() not in item.days]

    def level_for(self, exercise: Exercise) -> tuple[int, int]:
        """The level that was last played, and the one that its results suggest."""
        player, levels = self._known(), [level.name for level in exercise.levels]
        attempts = self.store.attempts.of(player, exercise_id=exercise.id, newest=100) if player else []
        attempts = [a for a in attempts if a.simulated == self.simulated and a.level_name in levels]
        if not attempts:
            return exercise.standard_level, exercise.standard_level
        last = attempts[-1].level_name
        scores = [attempt.score for attempt in attempts if attempt.level_name == last]
        return levels.index(last), suggested_level(levels.index(last), len(levels), scores)

    def owner(self) -> Player:
        return self._known() or self.store.players.find_or_add(GUEST)

    def write_report(self) -> Path:
        from kinesuit.clinic.report import write_report

        return write_report(self.store, self.owner(), simulated=self.simulated)

    def _known(self) -> Player | None:
        return self.player or self.store.players.find(GUEST)


@dataclass
class Record:
    """One lesson's repetitions, each saved as it ends. Any that the store refuses is offered again."""

    session: Session
    assignment: Assignment
    repetitions: list[Repetition] = field(default_factory=list)
    """Only those with a score."""
    saved: int = 0
    problem: str = ""
    lesson: str = field(default_factory=new_lesson)

    def add(self, repetition: Repetition) -> None:
        if repetition.score:
            self.repetitions.append(repetition)
            self.save()

    def save(self) -> None:
        session, self.problem = self.session, ""
        try:
            for made in self.repetitions[self.saved :]:
                assert made.score
                session.store.attempts.save(
                    session.owner(),
                    made.exercise,
                    made.motion,
                    made.score,
                    lesson=self.lesson,
                    level=self.assignment.level,
                    set_number=made.set_number,
                    simulated=session.simulated,
                    prescription=self.assignment.prescription,
                )
                self.saved += 1
        except KinesuitError as error:
            self.problem = f"Not saved: {error}"
