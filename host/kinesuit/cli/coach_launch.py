"""Opens what the coach's screens need, for `kinesuit coach` and for the menu."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from typing import TYPE_CHECKING

from kinesuit.errors import KinesuitError
from kinesuit.sources.choice import SourceChoice

if TYPE_CHECKING:
    from kinesuit.app.lessons import Assignment, Session
    from kinesuit.clinic.store import Player
    from kinesuit.ui.screen import Screen
    from kinesuit.ui.window import Window

FIRST_EXERCISE = "double-leg-squat"


@dataclass(frozen=True)
class Request:
    """A lesson to start at once. What is left out is as prescribed for today, or else as written."""

    exercise: str | None = None
    level: str | None = None
    side: str | None = None
    sets: int | None = None
    repetitions: int | None = None
    watch: bool = True
    """If false, a simulated wearer also arrives calibrated."""


@contextmanager
def launch(
    window: "Window", source: SourceChoice, player: "Player | None" = None, request: Request | None = None
) -> Iterator["Screen"]:
    """With no `request`, the first screen is the list of exercises."""
    from kinesuit.app.lessons import Session
    from kinesuit.clinic.store import Store
    from kinesuit.coach.student import Student
    from kinesuit.sources.feed import Feed
    from kinesuit.ui.screens.coach.lesson import LessonScreen
    from kinesuit.ui.screens.coach.picker import PickerScreen

    origin = source.find(or_simulate=True)
    student = Student(source.pose) if origin.simulated else None
    with ExitStack() as opened:

        def reopen() -> Feed:
            opened.close()
            return Feed(opened.enter_context(origin.open(student, ready=bool(request and not request.watch))))

        feed = reopen()
        simulated = origin.stored or feed.source.simulated
        session = Session(Store(), player, feed, simulated, reopen if origin.stored else None)
        if student:
            session.onlooker = student.watch
        if request:
            yield LessonScreen(window, session, _assignment(session, request))
        else:
            yield PickerScreen(window, session)


def _assignment(session: "Session", request: Request) -> "Assignment":
    from kinesuit.app.lessons import Assignment
    from kinesuit.coach.exercise import Side, library

    wanted = request.exercise and library.id_for(request.exercise)
    side = Side(request.side) if request.side in ("left", "right") else None
    items = [item for item in session.prescribed() if wanted in (None, item.prescription.exercise.id)]
    items.sort(key=lambda item: not item.remaining)
    due = [item for item in items if side in (None, item.prescription.side)]
    if due and not (request.level or request.sets or request.repetitions):
        assignment = Assignment.prescribed(due[0])
    elif any(
        i.prescription.allowed and i.prescription.exercise.id == (wanted or FIRST_EXERCISE) for i in items
    ):
        raise KinesuitError(
            "The programme gives this exercise an allowed range, so it is done only as prescribed. "
            "Leave out --level, --side, --sets and --repetitions."
        )
    else:
        written = library.load(request.exercise or FIRST_EXERCISE)
        names = [level.name.casefold() for level in written.levels]
        if request.level and request.level.casefold() not in names:
            known = ", ".join(level.name for level in written.levels)
            raise KinesuitError(f"{written.name} has no level {request.level!r}. Its levels are {known}.")
        level = names.index(request.level.casefold()) if request.level else session.level_for(written)[1]
        counts = request.sets or written.sets, request.repetitions or written.repetitions
        assignment = Assignment.chosen(written, level, side, *counts)
    return assignment if request.watch else assignment.unwatched()
