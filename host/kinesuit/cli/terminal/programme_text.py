"""Programmes as plain text, for `kinesuit programme`."""

from collections.abc import Sequence
from datetime import date

import click

from kinesuit.app.programmes import LIFTABLE, ProgrammeDesk
from kinesuit.clinic import prescribing
from kinesuit.clinic.adherence import Due
from kinesuit.clinic.programme import Programme


def print_standing(desk: ProgrammeDesk, every: bool) -> None:
    name = desk.account.name
    if not desk.revisions:
        click.echo(f"{name} has no programme. Start one with `kinesuit programme add`.")
        return
    for number, revision in enumerate(desk.revisions if every else desk.in_force(), 1):
        if every:
            click.echo(f"Revision {number}, made {revision.issued:%Y-%m-%d %H:%M}")
        print_programme(name, revision)
        click.echo()
    real, simulated = desk.due(simulated=False), desk.due(simulated=True)
    click.echo(f"Recorded here for today: {_tally(real)}." if real else "Nothing is due today.")
    if any(due.done for due in simulated):
        click.echo(f"Simulated, which does not count: {_tally(simulated)}.")


def print_programme(name: str, programme: Programme, notes: Sequence[str] = ()) -> None:
    until = "" if programme.ends == date.max else f" to {programme.ends}"
    author = f", by {programme.clinician}" if programme.clinician else ""
    click.echo(f"{name}'s programme from {programme.first_day}{until}{author}")
    if programme.note:
        click.echo(programme.note)
    if not programme.prescriptions:
        click.echo("Nothing is prescribed.")
    for row in prescribing.rows_of(programme.prescriptions):
        side = {"": "", "both": ", each side"}.get(row["side"], f", {row['side']}")
        dose = f"{row['sets']} x {row['repetitions']}, {row['days']}, {row['level']}"
        click.echo(f"  {row['exercise']}{side}: {dose}")
        for column in LIFTABLE:
            if row[column]:
                click.echo(f"      {column}: {row[column]}")
    for note in notes:
        click.echo(f"Note: {note}")


def _tally(dues: Sequence[Due]) -> str:
    return "; ".join(f"{due.prescription.title} {min(due.done, due.wanted)} of {due.wanted}" for due in dues)
