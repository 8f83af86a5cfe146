"""Another person's files, joined to a player's record. Their rows are marked, so that they can be parted."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass

from kinesuit.clinic.player import Player
from kinesuit.clinic.store.database import Database
from kinesuit.clinic.store.players import Players

_MARKED = ("identities", "programmes", "attempts", "lessons", "keys", "receipts")
_EXERCISES_USED = """
    SELECT json_extract(data, '$.snapshot') FROM attempts WHERE player = :{0} UNION
    SELECT json_extract(value, '$.exercise') FROM programmes, json_each(data, '$.prescriptions')
    WHERE player = :{0}
"""


@dataclass(frozen=True)
class Merge:
    id: str
    """The other person's."""
    name: str
    """As their file gave it."""


class Merges:
    def __init__(self, database: Database, players: Players) -> None:
        self._database, self._players = database, players

    def of(self, player: Player) -> list[Merge]:
        """Oldest first."""
        rows = self._database.rows("SELECT id, name FROM merges WHERE player = ? ORDER BY rowid", player.id)
        return [Merge(*row) for row in rows]

    def begin(self, player: Player, id: str, name: str) -> None:
        self._database.change("INSERT INTO merges VALUES (?, ?, ?)", player.id, id, name)

    @contextmanager
    def marking(self, player: Player, identities: Sequence[str]) -> Iterator[None]:
        """Marks what the block adds, if the file that carries these ids is a merged person's."""
        with self._database.writing() as connection:
            merged = identities[0] in {merge.id for merge in self.of(player)}
            before = {
                table: connection.execute(f"SELECT coalesce(max(rowid), 0) FROM {table}").fetchone()[0]
                for table in _MARKED * merged
            }
            yield
            for table, last in before.items():
                connection.execute(f"UPDATE {table} SET merged = ? WHERE rowid > ?", (identities[0], last))

    def undo(self, player: Player, merge: Merge, name: str) -> Player:
        """All that came in the other person's files becomes a new player's."""
        with self._database.writing() as connection:
            connection.execute("DELETE FROM merges WHERE player = ? AND id = ?", (player.id, merge.id))
            connection.execute("DELETE FROM identities WHERE id = ?", (merge.id,))
            other = self._players.add(name, merge.id)
            both = {"old": player.id, "new": other.id}
            kept, moved = map(_EXERCISES_USED.format, both)
            for table in _MARKED:
                connection.execute(
                    f"UPDATE {table} SET player = :new, merged = NULL WHERE player = :old AND merged = :new",
                    both,
                )
            connection.execute(
                "INSERT INTO snapshots SELECT :new, hash, packed FROM snapshots "
                f"WHERE player = :old AND hash IN ({moved})",
                both,
            )
            connection.execute(
                f"DELETE FROM snapshots WHERE player = :old AND hash NOT IN ({kept})",
                both,
            )
        return other
