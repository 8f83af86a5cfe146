"""The SQLite file: transactions, upgrades, and failures in words that a user can act on.

Each transaction has a connection of its own, so any thread may use the store and there is nothing to close.
The journal is SQLite's default, which is deleted at each commit: the store is always one file, and no log
keeps a deleted player. SQLite gives it the store's own permissions.
"""

import os
import sqlite3
import stat
import threading
from collections.abc import Iterator
from contextlib import AbstractContextManager, closing, contextmanager, suppress
from pathlib import Path
from typing import Any

from kinesuit.clinic.player import Player
from kinesuit.clinic.store import schema
from kinesuit.errors import KinesuitError

WAIT_SECONDS = 20.0
"""How long to wait for another copy of Kinesuit to finish with the file."""

_DAMAGED = "It is damaged, or is not Kinesuit's. Put a backup in its place, or move it away to start afresh."
_CAUSES = {
    sqlite3.SQLITE_FULL: "The disk is full. Free some space; everything saved before is safe.",
    sqlite3.SQLITE_IOERR: "The disk is full or failing. Everything saved before is safe.",
    sqlite3.SQLITE_BUSY: "Another program is holding it. Close that program and try again.",
    sqlite3.SQLITE_READONLY: "It is read-only. Allow writing to it and to its folder.",
    sqlite3.SQLITE_CANTOPEN: "Check that its folder can be written to, and that the disk is not full.",
    sqlite3.SQLITE_NOTADB: _DAMAGED,
    sqlite3.SQLITE_CORRUPT: _DAMAGED,
}


class StoreError(KinesuitError):
    """The store's file cannot be read or written. The change that was asked for has not been made."""


class Database:
    def __init__(self, path: Path) -> None:
        self.path = path
        self._open: dict[int, sqlite3.Connection] = {}
        try:
            path.parent.mkdir(0o700, parents=True, exist_ok=True)
        except OSError as error:
            raise StoreError(f"Cannot make the folder {path.parent}: {error.strerror}.") from None
        with suppress(OSError):  # it exists, or SQLite will say why it cannot
            os.close(os.open(path, os.O_CREAT | os.O_EXCL, 0o600))
        _tighten(path.parent, path, Path(f"{path}-journal"), path.with_name("reports"))
        with self.reading() as connection:
            current = self._version(connection) == len(schema.MIGRATIONS)
        if not current:
            self._upgrade()

    def reading(self) -> AbstractContextManager[sqlite3.Connection]:
        """One consistent view. Writers wait for it, so keep it short."""
        return self._transaction("BEGIN", "read")

    @contextmanager
    def writing(self, owner: Player | None = None) -> Iterator[sqlite3.Connection]:
        """The whole block is on the disk when it ends, or none of it. Blocks inside it join it."""
        with self._transaction("BEGIN IMMEDIATE", "save to") as connection:
            # Another copy of Kinesuit may have deleted the player.
            if owner and not self.rows("SELECT 1 FROM players WHERE id = ?", owner.id):
                raise StoreError(f"{owner.name} has been deleted, so nothing more can be saved for them.")
            yield connection

    def rows(self, query: str, *values: object) -> list[Any]:
        with self.reading() as connection:
            return connection.execute(query, values).fetchall()

    def change(self, statement: str, *values: object, owner: Player | None = None) -> bool:
        """Whether any row was changed."""
        with self.writing(owner) as connection:
            return connection.execute(statement, values).rowcount > 0

    def rebuild(self) -> None:
        """Write the file afresh, dropping the stray copies of rows that moving them between pages leaves."""
        with self._connection("tidy") as connection:
            connection.execute("VACUUM")

    def _upgrade(self) -> None:
        with self.writing() as connection:
            # Another copy may have upgraded it since the first look.
            for migration in schema.MIGRATIONS[self._version(connection) :]:
                for statement in migration:
                    connection.execute(statement)
            connection.execute(f"PRAGMA application_id = {schema.APPLICATION_ID}")
            connection.execute(f"PRAGMA user_version = {len(schema.MIGRATIONS)}")

    def _version(self, connection: sqlite3.Connection) -> int:
        application, version, tables = connection.execute(
            "SELECT application_id, user_version, (SELECT count(*) FROM sqlite_master) "
            "FROM pragma_application_id, pragma_user_version"
        ).fetchone()
        if application != schema.APPLICATION_ID and (tables or version):
            raise StoreError(f"Cannot read {self.path}. {_DAMAGED}")
        if version > len(schema.MIGRATIONS):
            raise StoreError(
                f"{self.path} is from a newer Kinesuit, and has been left as it is. Upgrade to open it."
            )
        return int(version)

    @contextmanager
    def _transaction(self, begin: str, verb: str) -> Iterator[sqlite3.Connection]:
        thread = threading.get_ident()
        if thread in self._open:
            yield self._open[thread]
            return
        with self._connection(verb) as connection:
            connection.execute(begin)
            self._version(connection)
            self._open[thread] = connection
            try:
                yield connection
            finally:
                del self._open[thread]
            connection.execute("COMMIT")

    @contextmanager
    def _connection(self, verb: str) -> Iterator[sqlite3.Connection]:
        try:
            with closing(
                sqlite3.connect(self.path, timeout=WAIT_SECONDS, isolation_level=None)
            ) as connection:
                for setting in ("foreign_keys = ON", "secure_delete = ON", "synchronous = EXTRA"):
                    connection.execute(f"PRAGMA {setting}")
                yield connection
        except sqlite3.DatabaseError as error:
            cause = _CAUSES.get(getattr(error, "sqlite_errorcode", 0) & 0xFF, f"SQLite says: {error}.")
            raise StoreError(f"Cannot {verb} {self.path}. {cause}") from error


def _tighten(*paths: Path) -> None:
    """Shuts other logins out, unless it is a folder for all of them, such as /tmp."""
    for path in paths:
        with suppress(OSError):  # it is absent, or on a disk that has no permissions
            if (mode := stat.S_IMODE(path.stat().st_mode)) & 0o077 and not mode & stat.S_ISVTX:
                path.chmod(mode & 0o700)
