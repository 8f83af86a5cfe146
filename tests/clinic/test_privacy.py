import os
import sys

import pytest

from kinesuit.clinic.report import write_report
from kinesuit.clinic.store import Store
from tests.clinic.results import SQUAT, save

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="Windows has no such permissions")


@pytest.fixture(autouse=True)
def careless_umask():
    before = os.umask(0)
    yield
    os.umask(before)


def shared(*paths):
    return [path.name for path in paths if path.stat().st_mode & 0o077]


def test_whatever_is_written_about_a_player_is_the_owners_alone(run, store, player, tmp_path):
    save(store, player)
    (tmp_path / "zoë-report.html").touch(0o666)
    run("programme", "add", "Zoë", SQUAT)
    for command in ("programme export", "programme sheet", "history export", "report --csv tables"):
        run(*command.split(), "Zoë")
    run("history", "motion", "Zoë", "1", "--out", "one.bvh")
    files = [path for path in tmp_path.rglob("*") if path.is_file()]
    assert len(files) >= 10 and shared(*files, write_report(store, player)) == []


def test_a_store_and_its_journal_are_private_and_an_older_one_is_tightened(tmp_path):
    store = Store(tmp_path / "new" / "players.sqlite")
    with store.transaction():
        store.players.add("Ana")
        assert shared(store.path.parent, store.path, store.path.with_suffix(".sqlite-journal")) == []
    store.path.chmod(0o644)
    store.path.parent.chmod(0o755)
    assert shared(Store(store.path).path, store.path.parent) == []
