import os
import shutil
import signal

import hypothesis
import pytest

import harness
from kinesuit.errors import KinesuitError
from tests.firmware.bench import TOOLS

hypothesis.settings.register_profile("quick", derandomize=True, deadline=None, max_examples=60, database=None)
hypothesis.settings.load_profile("quick")


def pytest_configure():
    """Gives the tests, and the commands that they start, the same surroundings wherever they are run."""
    # No speakers, and so none of the complaints that OpenAL and ALSA print on a computer that has none.
    os.environ["PYGLET_AUDIO"] = "silent"
    # A child inherits an ignored signal, as in a background job or under nohup, but not a handled one.
    for name in {"SIGINT", "SIGTERM", "SIGHUP"} & signal.Signals.__members__.keys():
        if signal.getsignal(number := signal.Signals[name]) == signal.SIG_IGN:
            signal.signal(number, signal.default_int_handler if name == "SIGINT" else lambda *_: None)


def pytest_addoption(parser):
    parser.addoption("--port", help="Run tests/hil on the board at this serial port.")


@pytest.fixture(scope="session")
def data():
    """The folder of public recordings."""
    try:
        return harness.data(".")
    except KinesuitError as reason:
        pytest.skip(str(reason))


@pytest.fixture(scope="session")
def need():
    """`need("g++")` skips the test, naming the tool, where it is missing. Under CI it fails the test."""

    def check(*tools):
        for tool in tools:
            if not shutil.which(tool):
                (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{tool} is not installed")

    return check


@pytest.fixture(autouse=True)
def home(tmp_path_factory, monkeypatch):
    """Keeps every test, and the commands that it starts, out of the user's own data."""
    folder = tmp_path_factory.mktemp("home")
    monkeypatch.setenv("KINESUIT_HOME", str(folder))
    return folder


@pytest.fixture(params=TOOLS)
def firmware(request, need):
    """Each way of running the firmware without a board."""
    need(*TOOLS[request.param])
    return request.param
