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
from kinesuit.snake.options import GameMode, Options, Steering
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


def contest(steering: Steering, mode: GameMode) -> str:
    """The name of a table of scores."""
    return steering if mode is GameMode.PLAIN else f"{steering} {mode}"


class Scorebook:
    """Each contest has its own table, and games with the virtual wearer are kept apart from real ones."""

    def __init__(self, store: Store, player: Player | None, simulated: bool) -> None:
        self.simulated, self._store = simulated, store
        self._seat(player or store.players.find(GUEST))

    def _seat(self, player: Player | None) -> None:
        self.player = player
        self.is_patient = bool(player and self._store.programmes.revisions(player))

    @property
    def name(self) -> str:
        return self.player.name if self.player else GUEST

    def names(self) -> list[str]:
        names = [player.name for player in self._store.players.all()]
        return names if self._store.players.find(GUEST) else [GUEST, *names]

    def choose(self, name: str) -> None:
        """A new name becomes a player. The guest becomes one only with a first score."""
        players = self._store.players
        self._seat(players.find(name) or (None if name == GUEST else players.add(name)))

    def table(self, contest: str, own: bool, limit: int = 8) -> list[HighScore]:
        if own and not self.player:
            return []
        player = self.player if own else None
        return self._store.high_scores.best(player, steering=contest, simulated=self.simulated, limit=limit)

    def best(self, contest: str) -> int:
        return max((entry.score for entry in self.table(contest, own=True, limit=1)), default=0)

    def keep(self, score: int, contest: str) -> KeptScore:
        if not score:
            return KeptScore()
        try:
            record, players = score > self.best(contest), self._store.players
            self.player = self.player or players.find_or_add(GUEST)
            return KeptScore(
                self._store.high_scores.add(self.player, score, contest, simulated=self.simulated), record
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
    sees_jumps: bool = True

    def __post_init__(self) -> None:
        self.session = PlaySession(self.options.steering, Game(0))
        self.prepare()

    @property
    def can_jump(self) -> bool:
        return self.sees_jumps and self.session.sensor in ("", *JUMPING_SENSORS)

    @property
    def mode(self) -> GameMode:
        """Of the next game. Someone with a programme is not made to jump unasked."""
        if not self.can_jump:
            return GameMode.NO_JUMP
        return self.options.game or (GameMode.NO_JUMP if self.scorebook.is_patient else GameMode.WORKOUT)

    @property
    def contest(self) -> str:
        """That of the game in hand."""
        return contest(self.session.steering, self.session.game.mode)

    def new_game(self) -> Game:
        return Game(
            random.getrandbits(32) if self.options.seed is None else self.options.seed, mode=self.mode
        )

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
        return self.scorebook.keep(self.session.game.score, self.contest)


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
        live = origin.has_sensors and not origin.stored
        yield Sitting(sensors, options, scorebook, head, live, origin.sees_jumps)
