"""The report as one HTML file, with no scripts and nothing to fetch."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date, timedelta
from itertools import pairwise
from pathlib import Path
from statistics import fmean

import jinja2

from kinesuit.clinic import prescribing, revising, wording
from kinesuit.clinic.adherence import share_done
from kinesuit.clinic.programme import in_force
from kinesuit.clinic.report import figures
from kinesuit.clinic.report.cautions import cautions, remarks
from kinesuit.clinic.report.chart import Chart
from kinesuit.clinic.report.curves import Comparison, comparisons
from kinesuit.clinic.report.priorities import priorities
from kinesuit.clinic.report.review import RECENT_DAYS, Review, by_day, grouped
from kinesuit.clinic.report.symmetry import Pair, pairs
from kinesuit.clinic.store import Attempt, Due
from kinesuit.formats.files import write_file

CALENDAR_WEEKS = 12


@dataclass(frozen=True)
class _Tally:
    title: str
    dues: Sequence[Due]

    @property
    def wanted(self) -> int:
        return sum(due.wanted - due.unknown for due in self.dues)

    @property
    def done(self) -> int:
        return sum(due.wanted - due.remaining for due in self.dues)

    @property
    def unknown(self) -> int:
        return sum(due.unknown for due in self.dues)

    @property
    def share(self) -> float | None:
        return share_done(self.dues)


@dataclass(frozen=True)
class _Section:
    """One exercise."""

    attempts: Sequence[Attempt]
    forms: Sequence[float]
    """Each day's mean."""
    outside: int
    partial: int
    rescored_on: date | None
    """The first day of the latest scorer, if an earlier one gave some of these marks."""
    progress: Sequence[Chart]
    comparisons: Sequence[Comparison]
    pairs: Sequence[Pair]
    stretches: Sequence[tuple[str, Sequence[float]]]
    """The latest day's mean form, timing and smoothness on the way to each milestone."""


def write_page(review: Review, path: Path, keep_earlier: bool = True) -> None:
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader(__package__),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {
        "day": lambda day: f"{day.day} {day:%b %Y}",
        "whole": lambda number: f"{number:z,.0f}".replace("-", "−"),
        # Every character is escaped, so that none can end the string or the style sheet.
        "css": lambda text: "".join(f"\\{ord(letter):06x}" for letter in text),
        # Rounded down, so that 100% means all of it.
        "percent": lambda share: f"{int(100 * share + 1e-9)}%",
    }
    environment.globals |= {"review": review, "figures": figures, "recent_days": RECENT_DAYS}
    days = {day: _Tally("", dues) for day, dues in grouped(review.dues, lambda due: due.day).items()}
    items = grouped(review.dues, lambda due: (due.prescription.exercise.id, due.prescription.side))
    page = environment.get_template("report.html").render(
        today=date.today(),
        total=_Tally("", review.dues),
        days=days,
        practised=by_day(review.attempts),
        latest=max((day for day in by_day(review.attempts) if day <= review.last), default=None),
        weeks=list(_weeks(review))[-CALENDAR_WEEKS:],
        day_names=wording.DAYS,
        tallies=[_Tally(dues[-1].prescription.title, dues) for dues in items.values()],
        revisions=[(r, prescribing.rows_of(r.prescriptions)) for r in reversed(review.revisions)],
        standing={r.id for r in in_force(review.word.revisions, review.last)},
        origin=revising.origin,
        unheard=len({due.day for due in review.dues if due.unheard and due.unknown}),
        remarks=list(remarks(review)),
        cautions=list(cautions(review)),
        priorities=priorities(review),
        sections=[_section(review, attempts) for attempts in review.exercises.values()],
    )
    write_file(path, page, keep_earlier=keep_earlier, private=True)


def _weeks(review: Review) -> Iterator[list[date]]:
    monday = review.first - timedelta(review.first.weekday())
    for offset in range(0, (review.last - monday).days + 1, 7):
        yield [monday + timedelta(offset + day) for day in range(7)]


def _section(review: Review, attempts: Sequence[Attempt]) -> _Section:
    exercise = review.store.attempts.exercise(attempts[-1])
    days = list(by_day(attempts).values())
    charts = figures.score_chart(review, attempts), figures.peak_chart(review, attempts, exercise)
    places = grouped((s for a in days[-1] for s in enumerate(a.score.stretches)), lambda pair: pair[0])
    return _Section(
        attempts,
        forms=[fmean(attempt.score.form for attempt in day) for day in days],
        outside=sum(bool(review.outside(attempt)) for attempt in attempts),
        partial=sum(note.log.partial for note in review.notes if note.exercise_id == exercise.id),
        rescored_on=next(
            (b.time.date() for a, b in pairwise(attempts) if a.score.version != b.score.version), None
        ),
        progress=[chart for chart in charts if chart],
        comparisons=list(comparisons(review, attempts)),
        pairs=list(pairs(attempts, exercise)),
        stretches=[
            (
                " / ".join(dict.fromkeys(stretch.name for _, stretch in same)),
                [fmean(getattr(stretch, mark) for _, stretch in same) for mark in figures.MARKS],
            )
            for same in places.values()
        ],
    )
