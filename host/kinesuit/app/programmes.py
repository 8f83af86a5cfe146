"""Prescribing: revising one player's latest programme."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from datetime import date
from functools import cached_property
from pathlib import Path

from kinesuit.app import players
from kinesuit.clinic import prescribing, sheet
from kinesuit.clinic.adherence import Due
from kinesuit.clinic.programme import Prescription, Programme, effective
from kinesuit.clinic.store.last_player import forget_guest
from kinesuit.clinic.wording import revised, write_ranges
from kinesuit.coach.exercise import Exercise, library
from kinesuit.coach.limits import share_within
from kinesuit.errors import KinesuitError
from kinesuit.motion.angles import ANGLES
from kinesuit.observer import NOBODY, Observer

LIFTABLE = ("tolerances", "allowed range", "note")
_EXAMPLE = (
    {"exercise": "double-leg-squat", "days": "Mon Wed Fri", "allowed range": "knee bend up to 70"},
    {"exercise": "straight-line-lunge", "days": "Tue Thu", "level": "Gentle", "tolerances": "thigh turn 8"},
)


class ProgrammeDesk:
    def __init__(self, name: str, observer: Observer = NOBODY) -> None:
        self.account, self._observer = players.named(name), observer
        self._store, self._player = self.account.store, self.account.player
        self.revisions = self._store.programmes.revisions(self._player)
        self._latest = self.revisions[-1] if self.revisions else Programme((), date.today())

    @cached_property
    def exercises(self) -> list[Exercise]:
        """This computer's, and any that only the player's programme holds."""
        own, problems = library.listing()
        for problem in problems:
            self._observer.tell(f"Left out: {problem}")
        kept = {item.exercise.id: item.exercise for item in self._latest.prescriptions}
        return list((kept | {exercise.id: exercise for exercise in own}).values())

    def with_row(self, row: Mapping[str, str]) -> list[Prescription]:
        """What the row leaves empty stays as it was, so that a limit is never dropped by omission."""
        items = list(self._latest.prescriptions)
        exercise = prescribing.find_exercise(row["exercise"], self.exercises)
        same = [item for item in items if item.exercise.id == exercise.id]
        sides = (
            [item.side for item in same]
            if same and not row["side"]
            else prescribing.read_sides(row["side"], exercise)
        )
        for side in dict.fromkeys(sides):
            olds = [item for item in same if item.side == side]
            if len(olds) > 1:
                raise KinesuitError(
                    f"{exercise.name} differs from day to day. Revise it in `kinesuit programme sheet`."
                )
            before = prescribing.rows_of(olds)[0] if olds else {}
            lifted = {column: "" for column in LIFTABLE if row[column].strip().casefold() == "none"}
            given = {column: text for column, text in row.items() if text} | lifted
            (new,) = prescribing.prescribe(before | given | {"side": side or ""}, self.exercises)
            if olds:
                new = replace(
                    new,
                    tolerances={} if "tolerances" in lifted else {**olds[0].tolerances, **new.tolerances},
                    allowed={} if "allowed range" in lifted else revised(olds[0].allowed, new.allowed),
                )
                new.check()
                items[items.index(olds[0])] = new
            else:
                items.append(new)
        return items

    def without(self, name: str, side: str) -> list[Prescription]:
        exercise = prescribing.find_exercise(name, self.exercises)
        sides = prescribing.read_sides(side, exercise)
        kept = [i for i in self._latest.prescriptions if i.exercise.id != exercise.id or i.side not in sides]
        if len(kept) == len(self._latest.prescriptions):
            raise KinesuitError(f"{exercise.name} is not in {self._player.name}'s programme.")
        return kept

    def from_sheet(self, file: Path) -> list[Prescription]:
        return sheet.read(file, self.exercises, self._observer.tell)

    def issue(
        self,
        prescriptions: Sequence[Prescription],
        starts: date | None = None,
        ends: date | None = None,
        clinician: str | None = None,
        message: str | None = None,
    ) -> tuple[Programme, list[str]]:
        """Returns the new revision, and notes on it.

        What is not given is carried over from the latest revision, except an end that has passed.
        """
        before = self._latest
        postponed = not starts and before.starts > date.today()
        starts = starts or max(before.starts, date.today())
        revision = Programme(
            tuple(map(Prescription.renewed, prescriptions)),
            starts,
            ends or (before.ends if before.ends >= starts else date.max),
            before.clinician if clinician is None else prescribing.one_line(clinician),
            before.note if message is None else prescribing.one_line(message),
        )
        issued = self._store.programmes.issue(self._player, revision)
        forget_guest(self._store)
        notes = [*dict.fromkeys(_consequences(before, revision))]
        if postponed:
            notes.append(f"Nothing changes before {starts}. To start all this sooner, add --starts DAY.")
        return issued, notes

    def write_sheet(self, out: Path | None, overwrite: bool, semicolons: bool) -> tuple[Path, bool]:
        """Returns the file, and whether it holds an example, for want of a programme."""
        path = self.account.destination(out, "programme.csv")
        if path.exists() and not overwrite:
            raise KinesuitError(f"{path} exists, and may hold your edits. Add --replace to overwrite it.")
        items = self._latest.prescriptions
        example = [] if items else [i for row in _EXAMPLE for i in prescribing.prescribe(row, self.exercises)]
        sheet.write(path, items or example, self.exercises, semicolons)
        return path, not items

    def in_force(self) -> list[Programme]:
        """Today's revision, and any that are to follow it."""
        return list(effective(self.revisions, date.today()))

    def due(self, simulated: bool) -> list[Due]:
        return self._store.due(self._player, simulated=simulated)


def _consequences(before: Programme, after: Programme) -> Iterator[str]:
    """What a revision does that its rows do not show."""
    for item in after.prescriptions:
        try:
            if (share := share_within(after.limits, item.tailored())[0]) < 1:
                yield f"To stay in range, the expert makes {share:.0%} of the movement in {item.title}."
        except KinesuitError:
            yield f"{item.title} cannot be done within these limits, so the coach will not teach it."
        if overruled := {name: r for name, r in after.limits.items() if item.allowed.get(name, r) != r}:
            yield f"A tighter limit from another exercise holds in {item.title}: {write_ranges(overruled)}."
    if after.limits and after.limits != before.limits:
        yield f"These limits hold in every exercise, and in rests: {write_ranges(after.limits)}."
    kept = {(item.exercise.id, item.side) for item in after.prescriptions}
    for old in before.prescriptions:
        if (old.exercise.id, old.side) not in kept:
            yield f"{old.title} is no longer prescribed."
    if lost := [ANGLES[name].label for name in before.limits if name not in after.limits]:
        yield f"There is no longer a limit on: {', '.join(lost)}."
