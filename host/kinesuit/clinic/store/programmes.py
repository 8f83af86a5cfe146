"""Every revision of each player's programme."""

import json
from collections.abc import Callable, Mapping
from dataclasses import replace
from datetime import date, timedelta
from functools import partial
from typing import Any

import msgspec

from kinesuit.clinic.player import Player
from kinesuit.clinic.programme import MOST_PRESCRIPTIONS, Programme, in_force
from kinesuit.clinic.store.database import Database
from kinesuit.clinic.store.snapshots import Snapshots, hash_of
from kinesuit.coach.exercise import Exercise
from kinesuit.errors import KinesuitError


class Programmes:
    def __init__(self, database: Database, snapshots: Snapshots) -> None:
        self._database = database
        self._snapshots = snapshots

    def add(self, player: Player, programme: Programme) -> bool:
        """False if the player has it already."""
        with self._database.writing(player):
            for prescription in programme.prescriptions:
                self._snapshots.keep(player, prescription.exercise)
            insert = "INSERT INTO programmes VALUES (?, ?, ?, ?) ON CONFLICT DO NOTHING"
            row = player.id, programme.id, programme.issued.timestamp(), json.dumps(to_data(programme))
            return self._database.change(insert, *row)

    def issue(self, player: Player, programme: Programme) -> Programme:
        """Make it the latest revision, even if the one before came from a computer whose clock is ahead."""
        if programme.starts < date.today():
            raise KinesuitError("A programme cannot start in the past, which would change past adherence.")
        if programme.ends < programme.starts:
            raise KinesuitError(f"The programme would end on {programme.ends}, before it starts.")
        if len(programme.prescriptions) > MOST_PRESCRIPTIONS:
            raise KinesuitError(f"A programme can hold up to {MOST_PRESCRIPTIONS} exercises.")
        with self._database.writing():
            earliest = [before.issued + timedelta(milliseconds=1) for before in self.revisions(player)[-1:]]
            programme = replace(programme, issued=max([programme.issued, *earliest]))
            self.add(player, programme)
        return programme

    def mark_received(self, player: Player, programme_id: str, day: date) -> None:
        update = "UPDATE programmes SET data = json_set(data, '$.received', ?) WHERE player = ? AND id = ?"
        self._database.change(update, str(day), player.id, programme_id)

    def revisions(self, player: Player) -> list[Programme]:
        """In order of issue."""
        query = "SELECT data FROM programmes WHERE player = ? ORDER BY issued, id"
        with self._database.reading():
            rows = self._database.rows(query, player.id)
            return [from_data(json.loads(data), partial(self._snapshots.load, player)) for (data,) in rows]

    def current(self, player: Player, day: date | None = None) -> Programme | None:
        day = day or date.today()
        programme = in_force(self.revisions(player), day)
        return programme if programme and programme.prescriptions and day <= programme.ends else None


def to_data(programme: Programme) -> dict[str, Any]:
    """Ready for `json.dumps`, with a hash for each exercise."""
    return vars(programme) | {
        "prescriptions": [
            vars(item) | {"exercise": hash_of(item.exercise), "days": sorted(item.days)}
            for item in programme.prescriptions
        ],
        "starts": programme.starts.isoformat(),
        "ends": programme.ends.isoformat(),
        "issued": programme.issued.isoformat(),
        "received": programme.received.isoformat(),
    }


def from_data(data: Mapping[str, Any], exercise: Callable[[str], Exercise]) -> Programme:
    items = [item | {"exercise": exercise(item["exercise"])} for item in data["prescriptions"]]
    return msgspec.convert({**data, "prescriptions": items}, Programme)
