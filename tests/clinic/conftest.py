from functools import cache

import pytest
from click.testing import CliRunner

from kinesuit.cli import kinesuit
from kinesuit.clinic.store import Store
from kinesuit.coach.exercise import library
from tests.clinic.computers import Computer, World

_listing = cache(library.listing)


@pytest.fixture
def store():
    return Store()


@pytest.fixture
def player(store):
    return store.players.add("Zoë")


@pytest.fixture
def clinic(tmp_path):
    """The store on another computer."""
    return Store(tmp_path / "clinic" / "players.sqlite")


@pytest.fixture
def run(tmp_path, monkeypatch):
    """Runs a command in an empty folder, and returns what it printed."""
    monkeypatch.chdir(tmp_path)

    def invoke(*arguments, home=None, input=None, status=0, notices=True):
        env = {"KINESUIT_HOME": str(tmp_path / home)} if home else None
        result = CliRunner().invoke(kinesuit, arguments, input, env, catch_exceptions=False)
        assert result.exit_code == status, result.output
        return result.output if notices else result.stdout

    return invoke


@pytest.fixture
def world(tmp_path, monkeypatch):
    """Posing exercises and shrinking them to fit is slow, and is tested elsewhere."""
    monkeypatch.setattr(library, "listing", _listing)
    for module in ("kinesuit.coach.limits", "kinesuit.app.programmes"):
        monkeypatch.setattr(f"{module}.share_within", lambda _, exercise: (1, exercise.motion))
    return World(tmp_path)


@pytest.fixture
def pair(world):
    """A clinic and a home, once the first programme has arrived."""
    clinic, home = Computer(world, "clinic", added=True), Computer(world, "home")
    clinic.prescribe(knee=70, sets=1, repetitions=1)
    home.take(clinic.programme())
    return clinic, home
