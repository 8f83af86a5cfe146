"""Who was last chosen in the menu. The file holds the player's id alone, and losing it loses nothing."""

from pathlib import Path

from kinesuit.clinic.store import Player, Store
from kinesuit.clinic.store.players import GUEST
from kinesuit.formats import files


def remember_player(store: Store, player: Player) -> None:
    files.write_file(_path(store), player.id, keep_earlier=False)


def forget_guest(store: Store) -> None:
    """Once someone has a programme, Guest must be chosen anew."""
    if (player := last_player(store)) and player.name == GUEST:
        _path(store).unlink()


def last_player(store: Store) -> Player | None:
    """With none chosen yet, the only player there is besides Guest."""
    path, players = _path(store), store.players.all()
    chosen = path.read_text(encoding="utf-8", errors="replace").strip() if path.exists() else None
    named = [player for player in players if player.name != GUEST]
    if chosen is None and len(named) == 1:
        return named[0]
    return next((player for player in players if player.id == chosen), None)


def _path(store: Store) -> Path:
    return store.path.with_name("last-player.v1")
