"""Snake's high scores."""

from dataclasses import dataclass
from datetime import UTC, datetime

from kinesuit.clinic.player import Player
from kinesuit.clinic.store.database import Database


@dataclass(frozen=True)
class HighScore:
    player: Player
    score: int
    played: datetime
    """In this computer's time zone."""
    steering: str
    simulated: bool


class HighScores:
    def __init__(self, database: Database) -> None:
        self._database = database

    def add(self, player: Player, score: int, steering: str, *, simulated: bool) -> HighScore:
        """Keep a finished game. The result equals its entry in `best`."""
        played = datetime.now(UTC)
        row = player.id, int(score), played.isoformat(), str(steering), bool(simulated)
        self._database.change("INSERT INTO high_scores VALUES (?, ?, ?, ?, ?)", *row, owner=player)
        return HighScore(player, score, played.astimezone(), steering, simulated)

    def best(
        self,
        player: Player | None = None,
        *,
        steering: str | None = None,
        simulated: bool | None = None,
        limit: int = 10,
    ) -> list[HighScore]:
        """Highest first, and of equals the earliest. Each filter that is None lets everything through."""
        rows = self._database.rows(
            "SELECT id, name, score, played, steering, simulated "
            "FROM high_scores JOIN players ON id = player WHERE player = coalesce(?, player) "
            "AND steering = coalesce(?, steering) AND simulated = coalesce(?, simulated) "
            "ORDER BY score DESC, played LIMIT ?",
            *(player and player.id, steering and str(steering), simulated, limit),
        )
        return [
            HighScore(
                Player(id, name), score, datetime.fromisoformat(played).astimezone(), mode, bool(virtual)
            )
            for id, name, score, played, mode, virtual in rows
        ]
