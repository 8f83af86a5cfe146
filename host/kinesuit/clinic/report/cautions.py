"""What a clinician must see first: limits that were passed or went unchecked, unmeasured lessons,
and where the player's computer did not follow this one.
"""

from collections.abc import Iterator
from datetime import date
from typing import NamedTuple

from kinesuit.clinic import revising
from kinesuit.clinic.programme import PLAYER, effective
from kinesuit.clinic.report.review import Review, grouped
from kinesuit.clinic.wording import write_range
from kinesuit.coach.log import Breach
from kinesuit.formats.words import counted
from kinesuit.motion.angles import ANGLES


class Caution(NamedTuple):
    text: str
    exercises: list[str]
    days: list[date]
    is_breach: bool = False


def cautions(review: Review) -> Iterator[Caution]:
    for (angle, allowed), cases in grouped(_breaches(review), lambda c: (c[0].angle, c[0].allowed)).items():
        worst = max((case[0] for case in cases), key=lambda breach: breach.excess)
        text = f"{ANGLES[angle].label.capitalize()} went outside its allowed range"
        text += f" ({write_range(angle, *allowed)}) {_times(len(cases))}, by {worst.excess:.0f}° at worst."
        yield _caution(text, [case[1:] for case in cases])._replace(is_breach=True)
    unchecked = ((angle, note) for note in review.notes for angle in note.log.unchecked)
    for angle, pairs in grouped(unchecked, lambda pair: pair[0]).items():
        text = f"The limit on {ANGLES[angle].label} was unchecked in {counted(len(pairs), 'lesson')}"
        text += ": no sensor measured it."
        yield _caution(text, [(note.exercise_name, note.time.date()) for _, note in pairs])
    if notes := [note for note in review.notes if note.log.unmeasured]:
        text = f"{counted(len(notes), 'lesson')} went unmeasured: the sensors could not see the exercise."
        yield _caution(text, [(note.exercise_name, note.time.date()) for note in notes])


class Remark(NamedTuple):
    day: date
    text: str
    details: list[str]
    is_warning: bool = False


def remarks(review: Review) -> Iterator[Remark]:
    revisions = review.word.revisions
    elsewhere = {r.id for r in effective([r for r in revisions if r.reported], review.first)}
    for revision in sorted(revisions, key=lambda r: r.issued):
        own = revision.author == PLAYER or bool(revision.amends and not revision.author)
        if own or (revision.id in elsewhere and revision not in review.revisions):
            text = f"A programme was {revising.origin(revision)}."
            yield Remark(revision.starts, text, revising.departures(revision, revisions), own)
    for revision in effective(revisions, review.last):
        if revision in review.word.undelivered:
            text = f"The revision from {revision.starts} had not reached the player by their newest history."
            yield Remark(review.word.until, text, [], is_warning=True)
    if review.word.wrong_clock:
        text = "The date on the player's computer has been wrong."
        yield Remark(
            review.last, text, ["Some repetitions are misdated, and the days in doubt count neither way."]
        )


def _breaches(review: Review) -> Iterator[tuple[Breach, str, date]]:
    for note in review.notes:
        yield from ((breach, note.exercise_name, note.time.date()) for breach in note.log.breaches)
    noted = {note.id for note in review.notes}
    # Lessons once left no note, and their breaches show only in their repetitions.
    for attempt in (attempt for attempt in review.attempts if attempt.lesson not in noted):
        for angle, excess in review.outside(attempt).items():
            breach = Breach(angle, attempt.extremes[angle][excess > 0], review.limits(attempt)[angle], 0)
            yield breach, attempt.exercise_name, attempt.time.date()


def _caution(text: str, occasions: list[tuple[str, date]]) -> Caution:
    return Caution(text, sorted({name for name, _ in occasions}), sorted({day for _, day in occasions}))


def _times(count: int) -> str:
    return {1: "once", 2: "twice"}.get(count, f"{count:,} times")
