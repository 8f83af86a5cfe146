import multiprocessing
from contextlib import contextmanager

import pytest

from harness import store_kills
from kinesuit.clinic import exchange
from kinesuit.clinic.report import write_report
from kinesuit.clinic.store import Store, StoreError
from tests.clinic.results import save


@contextmanager
def files_limited_to(size):
    """A write past `size` fails, as it does on a full disk."""
    resource = pytest.importorskip("resource")
    before = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, before[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, before)


def test_the_store_is_whole_after_a_lesson_is_killed(need):
    need("g++")
    assert store_kills.kill_lessons(kills=2)["value"] == 2


def save_many(path, saved):
    store = Store(path)
    with store.transaction():
        player = store.players.find(store_kills.NAME) or store.players.add(store_kills.NAME)
    for _ in range(30):
        saved.send(save(store, player).id)


def test_two_copies_make_one_store_and_save_to_it_at_once(tmp_path):
    path, pipes = tmp_path / "players.sqlite", [multiprocessing.Pipe(duplex=False) for _ in range(2)]
    spawn = multiprocessing.get_context("spawn")
    copies = [spawn.Process(target=save_many, args=(path, sender)) for _, sender in pipes]
    for copy in copies:
        copy.start()
    for copy in copies:
        copy.join(120)
    assert [copy.exitcode for copy in copies] == [0, 0]
    assert store_kills.is_whole(path, {receiver.recv() for receiver, _ in pipes for _ in range(30)})
    assert not store_kills.is_whole(path, {"never saved"})


def test_a_full_disk_loses_only_the_repetition_in_progress(store, player):
    kept = [save(store, player)]
    with (
        files_limited_to(store.path.stat().st_size + 30_000),
        pytest.raises(StoreError, match="disk is full"),
    ):
        for day in range(1, 20):
            kept.append(save(store, player, day=day))
    assert len(kept) > 1 and Store().attempts.of(player) == kept
    assert save(store, player, day=20) == store.attempts.of(player)[-1]


def test_a_full_disk_leaves_no_half_import_export_or_report(store, player, clinic, tmp_path):
    save(store, player, count=10)
    history, report = tmp_path / "out" / "history.kinesuit", tmp_path / "out" / "report.html"
    exchange.export_history(store, player, history)
    write_report(store, player, report)
    before = {path: path.read_bytes() for path in (history, report)}

    with (
        files_limited_to(clinic.path.stat().st_size + 10_000),
        pytest.raises(StoreError, match="disk is full"),
    ):
        exchange.import_file(clinic, history)
    with files_limited_to(2000):
        with pytest.raises(OSError):
            exchange.export_history(store, player, history)
        with pytest.raises(OSError):
            write_report(store, player, report)

    assert clinic.players.all() == []
    assert {path: path.read_bytes() for path in history.parent.iterdir()} == before
