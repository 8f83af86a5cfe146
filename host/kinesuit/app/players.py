"""Players and their results: keeping them, reporting on them, and carrying them to another computer."""

from datetime import date
from itertools import groupby
from pathlib import Path
from typing import Any

from kinesuit.clinic import exchange
from kinesuit.clinic.attempt import Attempt, numbered
from kinesuit.clinic.exchange.importing import Imported
from kinesuit.clinic.report import Choices, Review, write_page, write_tables
from kinesuit.clinic.store import Player, Store
from kinesuit.clinic.store.last_player import remember_player
from kinesuit.coach.exercise.library import id_for
from kinesuit.errors import KinesuitError
from kinesuit.motion.humanoid import save_motion
from kinesuit.observer import NOBODY, Observer


def everyone() -> list["Account"]:
    store = Store()
    return [Account(store, player) for player in store.players.all()]


def named(name: str) -> "Account":
    store = Store()
    return Account(store, store.players.named(name))


def add(name: str) -> Player:
    return Store().players.add(name)


def kept_in() -> Path:
    return Store().path


def import_file(file: Path, name: str | None, observer: Observer = NOBODY) -> Imported:
    """A history or a programme. `name` says whose it is here, if that differs."""
    with observer.progress("Reading repetitions") as advance:
        imported = exchange.import_file(store := Store(), file, name, advance)
    if imported.kind == "programme":  # so that the menu does not go on as Guest, or as someone else
        remember_player(store, imported.player)
    return imported


class Account:
    """One player. What is written goes to `out`, or else to a file here that is named after them."""

    def __init__(self, store: Store, player: Player) -> None:
        self.store, self.player, self.name = store, player, player.name

    @property
    def repetitions(self) -> int:
        return self.store.attempts.count(self.player)

    @property
    def last_practised(self) -> date | None:
        return next((attempt.time.date() for attempt in self.store.attempts.of(self.player, newest=1)), None)

    @property
    def has_programme(self) -> bool:
        return bool(self.store.programmes.current(self.player))

    def rename(self, name: str) -> Player:
        return self.store.players.rename(self.player, name)

    def delete(self) -> None:
        self.store.players.delete(self.player)

    def history(self, first: date | None, each: bool) -> list[dict[int, Attempt]]:
        """Each lesson's repetitions, or with `each` one at a time, by the numbers that reports take."""
        attempts = enumerate(self.store.attempts.of(self.player), 1)
        shown = [(number, a) for number, a in attempts if a.time.date() >= (first or date.min)]
        groups = groupby(shown, lambda n: n[0] if each else (n[1].lesson, n[1].exercise_id, n[1].side))
        return [dict(group) for _, group in groups]

    def export_history(
        self, out: Path | None, first: date | None, observer: Observer = NOBODY
    ) -> tuple[Path, int]:
        """Returns the file, and how many repetitions it holds."""
        path = self.destination(out, f"history{exchange.SUFFIX}")
        with observer.progress("Writing repetitions", None if first else self.repetitions) as advance:
            return path, exchange.export_history(self.store, self.player, path, first or date.min, advance)

    def export_programme(self, out: Path | None) -> Path:
        path = self.destination(out, f"programme{exchange.SUFFIX}")
        exchange.export_programme(self.store, self.player, path)
        return path

    def export_motion(self, number: int, out: Path) -> Attempt:
        attempt = numbered(self.store.attempts.of(self.player), number)
        save_motion(self.destination(out, "motion.bvh"), self.store.attempts.motion(attempt))
        return attempt

    def report(
        self, out: Path | None, folder: Path | None, semicolons: bool, **choices: Any
    ) -> tuple[Review, Path, list[Path]]:
        """Returns what it covers, its page, and any tables in `folder`. `choices` are those of `Choices`."""
        review, page = (
            Review(self.store, self.player, Choices(**choices)),
            self.destination(out, "report.html"),
        )
        write_page(review, page)
        return review, page, write_tables(review, folder, semicolons) if folder else []

    def destination(self, out: Path | None, ending: str) -> Path:
        """The suffix keeps it off files of other kinds."""
        kind, suffix = Path(ending).stem, Path(ending).suffix
        if out and out.suffix.lower() != suffix:
            raise KinesuitError(f"{out} must end in {suffix}, which is what this command writes.")
        stems = {other: id_for(f"{other.name[:30]} {kind}") for other in self.store.players.all()}
        # "Ana B" and "Ana-B" must not be sent each other's file.
        shared = list(stems.values()).count(stems[self.player]) > 1
        return out or Path(f"{stems[self.player]}{f'-{self.player.id[:6]}' if shared else ''}{suffix}")
