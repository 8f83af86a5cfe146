"""The work behind `kinesuit programme`: revising one player's latest programme, and printing it."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from datetime import date
from functools import cached_property
from pathlib import Path

import click

from kinesuit.cli.options import clinic as options
from kinesuit.clinic import prescribing, sheet
from kinesuit.clinic.adherence import Due
from kinesuit.clinic.programme import Prescription, Programme, effective
from kinesuit.coach.exercise import Exercise, library
from kinesuit.errors import KinesuitError
from kinesuit.motion.angles import ANGLES

_LIFTABLE = ("tolerances", "allowed range", "note")
_EXAMPLE = (
    {"exercise": "double-leg-squat", "days": "Mon Wed Fri", "allowed range": "knee bend up to 70"},
    {"exercise": "straight-line-lunge", "days": "Tue Thu", "level": "Gentle", "tolerances": "thigh turn 8"},
)


class ProgrammeDesk:
    def __init__(self, name: str) -> None:
        self._store, self._player = options.open_player(name)
        revisions = self._store.programmes.revisions(self._player)
        self._latest = revisions[-1] if revisions else Programme((), date.today())

    @cached_property
    def exercises(self) -> list[Exercise]:
        """This computer's, and any that only the player's programme holds."""
        own, problems = library.listing()
        for problem in problems:
            click.echo(f"Left out: {problem}", err=True)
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
            lifted = {column: "" for column in _LIFTABLE if row[column].strip().casefold() == "none"}
            given = {column: text for column, text in row.items() if text} | lifted
            (new,) = prescribing.prescribe(before | given | {"side": side or ""}, self.exercises)
            if olds:
                new = replace(
                    new,
                    tolerances={} if "tolerances" in lifted else {**olds[0].tolerances, **new.tolerances},
                    allowed={} if "allowed range" in lifted else {**olds[0].allowed, **new.allowed},
                )
                new.tailored()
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

    def issue(
        self,
        prescriptions: Sequence[Prescription],
        starts: date | None = None,
        ends: date | None = None,
        clinician: str | None = None,
        message: str | None = None,
    ) -> None:
        """What is not given is carried over from the latest revision, except an end that has passed."""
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
        self._print(self._store.programmes.issue(self._player, revision))
        for note in dict.fromkeys(_consequences(before, revision)):
            click.echo(f"Note: {note}")
        if postponed:
            click.echo(f"Note: Nothing changes before {starts}. To start all this sooner, add --starts DAY.")

    def write_sheet(self, out: Path | None, overwrite: bool, semicolons: bool) -> None:
        path = options.destination(self._store, self._player, out, "programme.csv")
        if path.exists() and not overwrite:
            raise KinesuitError(f"{path} exists, and may hold your edits. Add --replace to overwrite it.")
        items = self._latest.prescriptions
        example = [] if items else [i for row in _EXAMPLE for i in prescribing.prescribe(row, self.exercises)]
        sheet.write(path, items or example, self.exercises, semicolons)
        click.echo(f"Wrote {'the programme' if items else 'an example'} to {path}")
        click.echo("Edit it, save it as CSV, and add it with `kinesuit programme load NAME FILE`.")

    def show(self, every: bool) -> None:
        revisions = self._store.programmes.revisions(self._player)
        if not revisions:
            click.echo(f"{self._player.name} has no programme. Start one with `kinesuit programme add`.")
            return
        for revision in revisions if every else effective(revisions, date.today()):
            if every:
                click.echo(f"Revision {revisions.index(revision) + 1}, made {revision.issued:%Y-%m-%d %H:%M}")
            self._print(revision)
            click.echo()
        real, simulated = (self._store.due(self._player, simulated=flag) for flag in (False, True))
        click.echo(f"Recorded here for today: {_tally(real)}." if real else "Nothing is due today.")
        if any(due.done for due in simulated):
            click.echo(f"Simulated, which does not count: {_tally(simulated)}.")

    def _print(self, programme: Programme) -> None:
        until = "" if programme.ends == date.max else f" to {programme.ends}"
        author = f", by {programme.clinician}" if programme.clinician else ""
        click.echo(f"{self._player.name}'s programme from {programme.first_day}{until}{author}")
        if programme.note:
            click.echo(programme.note)
        if not programme.prescriptions:
            click.echo("Nothing is prescribed.")
        for row in prescribing.rows_of(programme.prescriptions):
            side = {"": "", "both": ", each side"}.get(row["side"], f", {row['side']}")
            dose = f"{row['sets']} x {row['repetitions']}, {row['days']}, {row['level']}"
            click.echo(f"  {row['exercise']}{side}: {dose}")
            for column in _LIFTABLE:
                if row[column]:
                    click.echo(f"      {column}: {row[column]}")


def _tally(dues: Sequence[Due]) -> str:
    return "; ".join(f"{due.prescription.title} {min(due.done, due.wanted)} of {due.wanted}" for due in dues)


def _consequences(before: Programme, after: Programme) -> Iterator[str]:
    """What a revision does that its rows do not show."""
    for item in after.prescriptions:
        if (share := item.share()) < 1:
            yield f"To stay in range, the expert makes {share:.0%} of the movement in {item.title}."
    for old in before.prescriptions:
        same = [i for i in after.prescriptions if (i.exercise.id, i.side) == (old.exercise.id, old.side)]
        if not same:
            yield f"{old.title} is no longer prescribed."
        elif lost := [ANGLES[a].label for a in old.allowed if all(a not in item.allowed for item in same)]:
            yield f"{old.title} no longer has a limit on: {', '.join(lost)}."
