"""This computer's own secret, and the public keys whose files are believed about each player."""

import hashlib
import secrets
from dataclasses import dataclass

from kinesuit.clinic.player import Player
from kinesuit.clinic.programme import PLAYER
from kinesuit.clinic.store.database import Database

_SECRET_BYTES = 64


@dataclass(frozen=True)
class TrustedKey:
    key: bytes
    """Empty for a clinic that the player has left."""
    author: str
    """`PLAYER` for a computer that sends histories. A clinic keeps its `author` when its key changes."""
    generation: int

    @property
    def code(self) -> str:
        return code_of(self.key)


def code_of(key: bytes) -> str:
    """Short enough to read out on the telephone."""
    return hashlib.sha256(key).digest()[:10].hex("-", 2).upper()


class Keys:
    def __init__(self, database: Database) -> None:
        self._database = database

    def secret(self) -> bytes:
        """It is made when first wanted, and is in the store so that a backup has it."""
        if not (rows := self._database.rows("SELECT secret FROM secret")):
            self._database.change(
                "INSERT OR IGNORE INTO secret VALUES (1, ?)", secrets.token_bytes(_SECRET_BYTES)
            )
            return self.secret()
        return bytes(rows[0][0])

    def of(self, player: Player) -> list[TrustedKey]:
        """Oldest first, with those that have been replaced."""
        query = "SELECT key, author, generation FROM keys WHERE player = ? ORDER BY generation"
        return [TrustedKey(*row) for row in self._database.rows(query, player.id)]

    def clinics(self, player: Player) -> list[TrustedKey]:
        """The present key of each that the player attends."""
        latest = {known.author: known for known in self.of(player) if known.author != PLAYER}
        return [known for known in latest.values() if known.key]

    def trust(self, player: Player, key: bytes, author: str) -> TrustedKey:
        with self._database.writing(player):
            generation = 1 + max((known.generation for known in self.of(player)), default=0)
            self._database.change(
                "INSERT INTO keys VALUES (?, ?, ?, ?, NULL)", player.id, key, author, generation
            )
        return TrustedKey(key, author, generation)
