"""`kinesuit flash` with a stand-in for PlatformIO, whose words are those of the real tools' sources."""

import json
import os
import shutil
import subprocess
import sys
import time
from contextlib import ExitStack
from pathlib import Path
from types import SimpleNamespace

import pytest

from kinesuit.bundled_files import SOURCE_ROOT
from kinesuit.flash import handshake, hub
from kinesuit.link.firmware import program
from kinesuit.link.transports import Program
from kinesuit.link.wire import messages as m
from tests.flash.conftest import wait_until

terminal = pytest.importorskip("kinesuit.link.firmware.pseudo_terminal", exc_type=ImportError)

PLATFORMIO = """
import json, os, pathlib, subprocess, sys
here = pathlib.Path(__file__).parent
project = pathlib.Path(sys.argv[sys.argv.index("--project-dir") + 1])
runs = json.loads((here / "runs.json").read_text())
files = [path.relative_to(project).as_posix() for path in project.rglob("*")]
words, status = json.loads((here / "script.json").read_text())[len(runs)]
loader = subprocess.Popen(["sleep", "600"]) if status is None else None
run = {"arguments": sys.argv[1:], "project": str(project), "files": files, "loader": loader and loader.pid}
(here / "runs.json").write_text(json.dumps([*runs, run]))
print(words)
sys.exit(loader.wait() if loader else status)
"""
OK = ("[SUCCESS]", 0)


@pytest.fixture
def platformio(tmp_path, monkeypatch):
    """Give it each run's words and exit status, or None to wait for ever. It returns a reader of the runs."""
    package = tmp_path / "platformio"
    package.mkdir()
    (package / "__init__.py").touch()
    (package / "__main__.py").write_text(PLATFORMIO)
    (package / "runs.json").write_text("[]")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))

    def script(*runs):
        (package / "script.json").write_text(json.dumps(runs))
        return lambda: json.loads((package / "runs.json").read_text())

    return script


@pytest.fixture
def teensy(plug_in, monkeypatch):
    """Real firmware on a pseudo-terminal, which gives the board that it is told to as its own."""
    monkeypatch.setattr(handshake, "LISTEN_SECONDS", 60)
    with ExitStack() as stack:

        def start(board):
            python, script = program("node-cpython").command
            code = (
                f"import sys; sys.path.insert(0, {str(Path(script).parent)!r}); import desktop; "
                f"board = desktop.open_board(''); board.kind = {int(board)}; desktop.run(board)"
            )
            plug_in(
                "teensy",
                port := stack.enter_context(terminal.serial_port_of(Program([python, "-c", code], False))),
            )
            return port

        yield start


def test_a_hub_is_rebuilt_for_what_it_says_it_is_outside_the_package(platformio, teensy, flash):
    runs = platformio(OK, ("Found device but unable to open\nFound HalfKay Bootloader", 0))
    port = teensy(m.Board.TEENSY41)
    assert f"The Teensy 4.1 on {port} answers as a hub" in flash()
    build, upload = runs()
    assert build["arguments"][-2:] == ["--environment", "teensy41"]
    assert upload["arguments"] == [*build["arguments"], "--target", "upload"]
    assert {"platformio.ini", "protocol/kinesuit.h", "firmware/hub/core/hub.cpp"} <= set(build["files"])
    assert not Path(build["project"]).exists()


def test_a_new_teensy_is_found_once_it_has_a_port_and_a_failed_write_is_tried_again(
    platformio, teensy, flash, monkeypatch
):
    runs = platformio(OK, ("Waiting for Teensy device...\nerror writing to Teensy", 1), OK)

    def upload_and_appear(*arguments):
        hub.flash_hub(*arguments)
        teensy(m.Board.TEENSY40)

    monkeypatch.setattr("kinesuit.app.flashing.flash_hub", upload_and_appear)
    assert "The Teensy 4.0 on" in flash("--board", "teensy40")
    assert len(runs()) == 3


def test_an_upload_is_not_believed_without_the_right_answer(platformio, teensy, flash, monkeypatch):
    platformio(OK, OK, OK, OK)
    with monkeypatch.context() as patch:
        patch.setattr(handshake, "BOOT_SECONDS", 0.1)
        assert "Its port did not come back" in flash("--board", "teensy40", fails=True)
    teensy(m.Board.TEENSY41)
    assert "What answered is Teensy 4.1" in flash("--board", "teensy40", fails=True)


def test_a_teensy_with_other_firmware_is_asked_about(platformio, teensy, flash):
    runs = platformio(("core/hub.cpp:1:1: error: no", 1))
    teensy(m.Board.UNKNOWN)
    assert "--board teensy40" in flash(fails=True)
    assert "core/hub.cpp:1:1: error: no" in flash(typed="4.1\n", fails=True)
    assert [run["arguments"][-1] for run in runs()] == ["teensy41"]


@pytest.mark.parametrize(
    ("runs", "remedy"),
    [
        ([("HTTPClientError: ", 1)], "needs the Internet"),
        ([("sh: arm-none-eabi-g++: Bad CPU type in executable", 1)], "--install-rosetta"),
        (
            [OK, ("error while loading shared libraries: libusb-0.1.so.4: cannot", 127)],
            "install libusb-0.1-4",
        ),
        ([OK, *[("error writing to Teensy", 1)] * 2], "another cable"),
    ],
)
def test_each_failure_gets_its_remedy(platformio, flash, runs, remedy):
    platformio(*runs)
    assert remedy in flash("--board", "teensy40", fails=True)


def is_running(pid):
    state = subprocess.run(["ps", "-o", "stat=", "-p", str(pid)], capture_output=True, text=True).stdout
    return state.strip()[:1] not in ("", "Z")


def test_a_loader_with_no_permission_is_stopped_and_the_rules_are_named(platformio, flash):
    runs = platformio(OK, ("Found device but unable to open\n" * 8, None))
    said = flash("--board", "teensy40", fails=True)
    assert "16c0" in Path(said.split('"')[1]).read_text(encoding="utf-8")
    wait_until(lambda: not is_running(runs()[1]["loader"]))


def test_a_loader_that_finds_no_teensy_does_not_wait_for_ever(platformio, flash, monkeypatch):
    platformio(OK, ("Waiting for Teensy device...", None))

    def upload(board, say, show):
        def shorten_the_wait(line):
            if "Waiting" in line:
                monkeypatch.setattr(hub, "time", SimpleNamespace(monotonic=lambda: time.monotonic() + 1e4))

        hub.flash_hub(board, say, shorten_the_wait)

    monkeypatch.setattr("kinesuit.app.flashing.flash_hub", upload)
    assert "No Teensy answered" in flash("--board", "teensy40", fails=True)


def test_platformio_accepts_the_project_file(tmp_path):
    quiet = {"PLATFORMIO_DISABLE_UPGRADE_CHECK": "true", "PLATFORMIO_SETTING_ENABLE_TELEMETRY": "false"}
    shutil.copy(SOURCE_ROOT / "platformio.ini", tmp_path)
    said = subprocess.check_output(
        [sys.executable, "-m", "platformio", "project", "config", "--lint"],
        cwd=tmp_path,
        env=os.environ | quiet | {"PLATFORMIO_CORE_DIR": str(tmp_path / "core")},
        text=True,
    )
    assert "free from linting errors" in said
