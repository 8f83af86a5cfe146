"""Who is playing, and their high scores."""

from typing import NamedTuple

from kinesuit.clinic.store import HighScore, Player, Store
from kinesuit.clinic.store.players import GUEST
from kinesuit.errors import KinesuitError
from kinesuit.snake.options import Steering


class KeptScore(NamedTuple):
    entry: HighScore | None = None
    record: bool = False
    """It beats all of this player's earlier games."""
    note: str = ""
    """Why it was not kept."""


class Scorebook:
    """Each steering has its own table, and games with the virtual wearer are kept apart from real ones."""

    def __init__(self, store: Store, player: Player | None, simulated: bool) -> None:
        self.player, self.simulated = player or store.players.find(GUEST), simulated
        self._store = store

    @property
    def name(self) -> str:
        return self.player.name if self.player else GUEST

    def names(self) -> list[str]:
        names = [player.name for player in self._store.players.all()]
        return names if self._store.players.find(GUEST) else [GUEST, *names]

    def choose(self, name: str) -> None:
        """A new name becomes a player. The guest becomes one only with a first score."""
        players = self._store.players
        self.player = players.find(name) or (None if name == GUEST else players.add(name))

    def table(self, steering: Steering, own: bool, limit: int = 8) -> list[HighScore]:
        if own and not self.player:
            return []
        player = self.player if own else None
        return self._store.high_scores.best(player, steering=steering, simulated=self.simulated, limit=limit)

    def best(self, steering: Steering) -> int:
        return max((entry.score for entry in self.table(steering, own=True, limit=1)), default=0)

    def keep(self, score: int, steering: Steering) -> KeptScore:
        if not score:
            return KeptScore()
        try:
            record, players = score > self.best(steering), self._store.players
            self.player = self.player or players.find_or_add(GUEST)
            return KeptScore(
                self._store.high_scores.add(self.player, score, steering, simulated=self.simulated), record
            )
        except KinesuitError as error:
            return KeptScore(note=f"This score was not saved. {error}")
