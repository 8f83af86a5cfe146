"""Playing Snake: who plays, on which sensors, and their high scores."""

import random
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

from kinesuit.app.snake_options import keeping_changes, stored_options
from kinesuit.clinic.store import HighScore, Player, Store
from kinesuit.clinic.store.players import GUEST
from kinesuit.errors import KinesuitError
from kinesuit.link.segments import JUMPING_SENSORS
from kinesuit.snake.game import Game
from kinesuit.snake.options import Options, Steering
from kinesuit.snake.session import PlaySession
from kinesuit.sources.choice import SourceChoice
from kinesuit.sources.sensors import Sensors

if TYPE_CHECKING:
    from kinesuit.sim.virtual_head import VirtualHead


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


@dataclass
class Sitting:
    """All the games that are played from opening Snake to leaving it."""

    sensors: Sensors
    options: Options
    scorebook: Scorebook
    head: "VirtualHead | None" = None
    """The virtual wearer behind `sensors`."""
    live: bool = True

    def __post_init__(self) -> None:
        self.session = PlaySession(self.options.steering, self.new_game())

    def new_game(self) -> Game:
        return Game(random.getrandbits(32) if self.options.seed is None else self.options.seed)

    def prepare(self) -> None:
        self.session.prepare(self.options.steering, self.new_game())

    @property
    def advice(self) -> str:
        """What is wrong with the sensor, or an empty string."""
        placed = self.session.sensor in JUMPING_SENSORS
        remark = "" if placed else "No sensor is on the head, so jumps are not seen"
        return self.session.trouble or self.sensors.problem or remark

    def keep_score(self, helped: bool) -> KeptScore:
        if helped or not self.live:
            return KeptScore(note="Demonstrations and recordings earn no high score.")
        return self.scorebook.keep(self.session.game.score, self.session.steering)


def player_named(name: str | None) -> Player | None:
    return None if name is None else Store().players.find_or_add(name)


@contextmanager
def sit_down(source: SourceChoice, player: Player | None, options: Options | None) -> Iterator[Sitting]:
    """With no player, scores go to the guest. With no options, the stored ones are used."""
    origin, options, head = source.find(or_simulate=True), options or stored_options(source.observer), None
    if origin.simulated:
        from kinesuit.sim.virtual_head import VirtualHead

        head = VirtualHead()
    scorebook = Scorebook(Store(), player, origin.simulated)
    with closing(origin.open_sensors(head)) as sensors, keeping_changes(options, source.observer):
        yield Sitting(sensors, options, scorebook, head, live=origin.has_sensors and not origin.stored)
