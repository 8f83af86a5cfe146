"""Lessons' breaches, partial repetitions, and what their sensors could not see."""

import json
from datetime import date

import msgspec

from kinesuit.clinic.lesson_note import LessonNote
from kinesuit.clinic.player import Player
from kinesuit.clinic.store.database import Database
from kinesuit.clinic.store.players import require


class LessonNotes:
    def __init__(self, database: Database) -> None:
        self._database = database

    def keep(self, player: Player, note: LessonNote) -> None:
        """It replaces an earlier edition, and is on the disk when this returns."""
        with self._database.writing() as connection:
            require(connection, player)
            connection.execute(
                "INSERT INTO lessons VALUES (?, ?, ?, ?, ?, ?) ON CONFLICT (player, id) "
                "DO UPDATE SET edition = excluded.edition, data = excluded.data "
                "WHERE excluded.edition > edition",
                (
                    *(player.id, note.id, note.time.timestamp(), note.time.date().isoformat()),
                    *(note.edition, json.dumps(note.to_data())),
                ),
            )

    def of(self, player: Player, first: date = date.min, last: date = date.max) -> list[LessonNote]:
        """Oldest first."""
        with self._database.reading() as connection:
            rows = connection.execute(
                "SELECT data FROM lessons WHERE player = ? AND day BETWEEN ? AND ? ORDER BY time",
                (player.id, first.isoformat(), last.isoformat()),
            ).fetchall()
        return [msgspec.convert(json.loads(data), LessonNote) for (data,) in rows]
