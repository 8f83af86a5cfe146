"""Writing a player's history or programme to one file."""

import base64
import gzip
import json
from collections.abc import Callable, Iterable, Iterator, Sequence
from datetime import date, datetime
from pathlib import Path
from typing import Any

from kinesuit.clinic.exchange import parcel
from kinesuit.clinic.programme import effective
from kinesuit.clinic.store import Player, Programme, Store, programmes
from kinesuit.clinic.store.snapshots import hash_of
from kinesuit.coach.exercise import packing
from kinesuit.errors import KinesuitError
from kinesuit.formats.files import replacing


def export_history(
    store: Store,
    player: Player,
    path: Path,
    first: date = date.min,
    advance: Callable[[], object] = lambda: None,
) -> int:
    """Every programme, and the lessons from `first` on. It returns the number of repetitions."""
    count = 0

    def records() -> Iterator[dict[str, Any]]:
        nonlocal count
        revisions = store.programmes.revisions(player)
        yield from _programme_records(revisions)
        sent = {hash_of(item.exercise) for revision in revisions for item in revision.prescriptions}
        for attempt, motion in store.attempts.with_motions(player, first):
            if attempt.snapshot not in sent:
                sent.add(attempt.snapshot)
                yield {
                    "exercise": attempt.snapshot,
                    "packed": _text(store.snapshots.packed(player, attempt.snapshot)),
                }
            # The reader measures the extremes again from the motion.
            yield {"attempt": {**attempt.to_data(), "extremes": {}}, "motion": _text(motion)}
            count += 1
            advance()
        yield from ({"lesson": note.to_data()} for note in store.lessons.of(player, first))

    _write(path, _header(store, player, "history"), records())
    return count


def export_programme(store: Store, player: Player, path: Path) -> None:
    """The revision in force and any that start later, with their exercises. It holds no results."""
    revisions = store.programmes.revisions(player)
    if not revisions:
        raise KinesuitError(f"{player.name} has no programme. Start one with `kinesuit programme add`.")
    wanted = effective(revisions, date.today())
    _write(path, _header(store, player, "programme"), _programme_records(wanted))


def _header(store: Store, player: Player, kind: str) -> dict[str, Any]:
    return {
        "kinesuit": kind,
        "format": parcel.FORMAT,
        "name": player.name,
        "identities": store.players.identities(player)[: parcel.MOST_IDENTITIES],
        "exported": datetime.now().astimezone().isoformat(),
    }


def _programme_records(revisions: Sequence[Programme]) -> Iterator[dict[str, Any]]:
    prescribed = {hash_of(item.exercise): item.exercise for r in revisions for item in r.prescriptions}
    for hash, exercise in prescribed.items():
        yield {"exercise": hash, "packed": _text(packing.pack(exercise))}
    for revision in revisions:
        yield {"programme": programmes.to_data(revision)}


def _text(packed: bytes) -> str:
    return base64.b64encode(packed).decode()


def _write(path: Path, header: dict[str, Any], records: Iterable[dict[str, Any]]) -> None:
    with replacing(path) as scratch, scratch.open("wb") as raw, gzip.GzipFile("", "wb", 6, raw) as file:
        file.write(json.dumps(header).encode() + b"\n")
        for record in records:
            file.write(json.dumps(record, separators=(",", ":")).encode() + b"\n")
            if file.tell() > parcel.LARGEST:
                raise KinesuitError(
                    "The history is too long for one file. Export its newer part with --from."
                )
