"""Adding a history or a programme to the store: all of it or none, and nothing twice."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from datetime import date, timedelta
from pathlib import Path

from kinesuit.clinic.exchange import parcel
from kinesuit.clinic.exchange.parcel import Parcel
from kinesuit.clinic.store import Player, Store
from kinesuit.errors import KinesuitError


@dataclass(frozen=True)
class Imported:
    player: Player
    kind: str
    """Either "history" or "programme"."""
    programmes: int
    attempts: int
    """Both count only what was new."""
    outdated: bool = False
    """The file is a programme, and the player has a later revision."""


def import_file(
    store: Store, path: Path, name: str | None = None, advance: Callable[[], object] = lambda: None
) -> Imported:
    """`name` says whose it is, the first time: a player's here, or a new one's."""
    # Read before the store is locked, since a lesson may be saving to it.
    contents = parcel.read(path, advance)
    with store.transaction():
        player = _owner(store, contents, name)
        for identity in contents.identities:
            store.players.link(player, identity)
        hashes = {label: store.snapshots.keep(player, e) for label, e in contents.exercises.items()}
        attempts = sum(
            store.attempts.insert(replace(attempt, player=player, snapshot=hashes[attempt.snapshot]), packed)
            for attempt, packed in contents.attempts
        )
        if contents.kind == "history":
            for note in contents.lessons:
                store.lessons.keep(player, note)
            programmes = sum(store.programmes.add(player, programme) for programme in contents.programmes)
            _note_what_arrived(store, player, contents)
        else:
            arriving = (replace(programme, received=date.today()) for programme in contents.programmes)
            programmes = sum(store.programmes.add(player, programme) for programme in arriving)
    latest = store.programmes.revisions(player)[-1:] if contents.kind == "programme" else []
    outdated = any(ours.id not in {theirs.id for theirs in contents.programmes} for ours in latest)
    return Imported(player, contents.kind, programmes, attempts, outdated)


def _owner(store: Store, contents: Parcel, name: str | None) -> Player:
    """A name alone never joins two people's records."""
    known = next(filter(None, map(store.players.identified, contents.identities)), None)
    if known and name and store.players.find(name) != known:
        raise KinesuitError(f"This file is about {known.name}, who is already here. Leave out --as.")
    if known:
        return known
    namesake = store.players.find(name or contents.name)
    if namesake and not name:
        raise KinesuitError(
            f"There is already a player called {namesake.name}. If this file is about the same person, add "
            f'--as "{namesake.name}". If not, give another name after --as.'
        )
    return namesake or store.players.add(name or contents.name, contents.identities[0])


def _note_what_arrived(store: Store, player: Player, history: Parcel) -> None:
    """The player is not judged by a revision for days on which they did not have it."""
    theirs = {programme.id: programme for programme in history.programmes}
    next_day = history.exported.date() + timedelta(1)
    for ours in store.programmes.revisions(player):
        if ours.id in theirs and theirs[ours.id].received > date.min:
            store.programmes.mark_received(player, ours.id, theirs[ours.id].received)
        elif (
            ours.id not in theirs
            and ours.issued < history.exported
            and history.exported.date() > ours.first_day
        ):
            store.programmes.mark_received(player, ours.id, next_day)
    store.players.note_history(player, history.exported.date())
