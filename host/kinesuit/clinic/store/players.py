"""Player accounts."""

import shutil
import unicodedata
import uuid
from contextlib import suppress
from pathlib import Path

from kinesuit.clinic.player import Player
from kinesuit.clinic.store.database import Database, StoreError
from kinesuit.errors import KinesuitError
from kinesuit.formats.fields import suggestion

MAX_NAME_LENGTH = 200
GUEST = "Guest"
"""Whose results are kept when nobody is chosen."""


class Players:
    def __init__(self, database: Database) -> None:
        self._database = database

    def all(self) -> list[Player]:
        """In alphabetical order."""
        return [Player(*row) for row in self._database.rows("SELECT id, name FROM players ORDER BY key")]

    def find(self, name: str) -> Player | None:
        """Whatever the letter case and spacing. Accents count: Rene and René are two people."""
        return self._one("SELECT id, name FROM players WHERE key = ?", _key(_tidied(name)))

    def named(self, name: str) -> Player:
        if player := self.find(name):
            return player
        # Not the whole list, which in a clinic is long, and is other people's names.
        hint = suggestion(name, [player.name for player in self.all()])
        hint = hint or " `kinesuit players` lists them, and `kinesuit players add NAME` adds one."
        raise KinesuitError(f"There is no player called {name!r}.{hint}")

    def add(self, name: str, id: str | None = None) -> Player:
        player = Player(id or uuid.uuid4().hex, _tidied(name))
        with self._database.writing():
            row = player.id, player.name, self._free_key(player)
            self._database.change("INSERT INTO players VALUES (?, ?, ?)", *row)
            self.link(player, player.id)
        return player

    def find_or_add(self, name: str) -> Player:
        with self._database.writing():
            return self.find(name) or self.add(name)

    def rename(self, player: Player, name: str) -> Player:
        renamed = Player(player.id, _tidied(name))
        with self._database.writing(player):
            row = renamed.name, self._free_key(renamed), player.id
            self._database.change("UPDATE players SET name = ?, key = ? WHERE id = ?", *row)
        return renamed

    def delete(self, player: Player) -> None:
        """Erase the player and all that is theirs, overwriting it in the file."""
        self._database.change("DELETE FROM players WHERE id = ?", player.id)
        if self.folder(player).exists():
            shutil.rmtree(self.folder(player))
        # The rows are overwritten already, and a disk with no room for a rebuild must not hide that.
        with suppress(StoreError):
            self._database.rebuild()

    def folder(self, player: Player) -> Path:
        """For the player's reports. It is deleted with them."""
        return self._database.path.parent / "reports" / player.id

    def identities(self, player: Player) -> list[str]:
        """The player's id, then the ids that the same person has on other computers."""
        rows = self._database.rows("SELECT id FROM identities WHERE player = ? ORDER BY rowid", player.id)
        return [id for (id,) in rows]

    def identified(self, id: str) -> Player | None:
        return self._one(
            "SELECT p.id, name FROM identities i JOIN players p ON p.id = player WHERE i.id = ?", id
        )

    def link(self, player: Player, id: str) -> None:
        """Note that files which carry `id` are about this player."""
        self._database.change("INSERT OR IGNORE INTO identities VALUES (?, ?, NULL)", id, player.id)

    def _one(self, query: str, value: str) -> Player | None:
        return next((Player(*row) for row in self._database.rows(query, value)), None)

    def _free_key(self, player: Player) -> str:
        if (other := self.find(player.name)) and other != player:
            raise KinesuitError(
                f"There is already a player called {other.name}. Add an initial or a surname."
            )
        return _key(player.name)


def _tidied(name: str) -> str:
    name = " ".join(unicodedata.normalize("NFC", name).split())
    categories = {unicodedata.category(character) for character in name}
    if categories <= {"Cf", "Zs"} or len(name) > MAX_NAME_LENGTH:
        raise KinesuitError(f"A player's name needs from 1 to {MAX_NAME_LENGTH} characters.")
    if categories & {"Cc", "Cs"}:
        raise KinesuitError(f"The name {name!r} holds a character that cannot be shown.")
    return name


def _key(name: str) -> str:
    return unicodedata.normalize("NFKD", unicodedata.normalize("NFKD", name).casefold())
