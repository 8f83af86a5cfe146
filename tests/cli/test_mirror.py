import io
import os
import signal
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest
from PIL import Image
from rich.console import Console

from kinesuit.cli.terminal import mirror as terminal
from kinesuit.link.events import Health
from kinesuit.motion.body.prompt import Prompt
from kinesuit.motion.making.postures import POSTURES
from tests.ui.display import virtual_display
from tests.ui.scripted import Scripted

MIRROR = [sys.executable, "-m", "kinesuit", "mirror"]
NO_DISPLAY = {name: value for name, value in os.environ.items() if name != "DISPLAY"}

on_linux = pytest.mark.skipif(sys.platform != "linux", reason="other systems always have a display")


def mirror(*arguments, environment=NO_DISPLAY):
    return subprocess.run([*MIRROR, *arguments], env=environment, capture_output=True, text=True, timeout=120)


def assert_shows_a_scene(path, size):
    with Image.open(path) as image:
        assert image.size == size
        assert len(np.unique(np.asarray(image).reshape(-1, 3), axis=0)) > 500


def test_a_screenshot_on_a_small_display(need, tmp_path):
    need("Xvfb")
    path = tmp_path / "new folder" / "shot.PNG"
    with virtual_display(1024, 600) as small:
        result = mirror("--screenshot", path, "--after", "0.2", environment=small.environment)
    assert result.returncode == 0, result.stderr
    assert_shows_a_scene(path, (922, 518))


@on_linux
def test_a_screenshot_needs_no_display(need, tmp_path):
    need("Xvfb")  # It comes with Mesa, which draws this.
    result = mirror("--screenshot", tmp_path / "shot.png", "--after", "0")
    assert result.returncode == 0, result.stderr
    assert_shows_a_scene(tmp_path / "shot.png", (1280, 720))


def test_escape_ends_the_program(need):
    need("Xvfb", "xdotool")
    with (
        virtual_display() as own,
        subprocess.Popen([*MIRROR, "--after", "90"], env=own.environment) as process,
    ):
        own.focus()
        own.xdotool("key", "Escape")
        assert process.wait(timeout=60) == 0


@on_linux
def test_with_no_display_it_says_so_and_ctrl_c_ends_it_cleanly():
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen([*MIRROR, "--after", "90"], env=NO_DISPLAY, **pipes) as process:
        assert "simulated" in process.stdout.readline().lower()
        process.send_signal(signal.SIGINT)
        output, errors = process.communicate(timeout=60)
    assert process.returncode == 0
    assert errors == "Running in the terminal, because there is no display.\n"
    assert output.endswith("Postures held: 0\n")


@pytest.mark.parametrize("option", [("--after", "-1"), ("--after", "nan"), ("--screenshot", "a.jpg")])
def test_bad_options_are_refused(option):
    result = mirror(*option)
    assert result.returncode == 2
    assert f"Invalid value for {option[0]}" in result.stderr


@pytest.mark.parametrize("is_terminal", [False, True])
def test_the_terminal_shows_holds_angles_and_faults_until_the_source_ends(monkeypatch, is_terminal):
    output = io.StringIO()
    settings = {"file": output, "force_terminal": is_terminal, "width": 100, "_environ": {"TERM": "xterm"}}
    monkeypatch.setattr(terminal, "Console", lambda **given: Console(**settings, **given))
    poses = [replace(POSTURES[0].pose, time=n / 50) for n in range(100)]
    source = Scripted(poses=poses, sensors=[Health(0, "head", present=False)], finished=True)
    source.label = "take [/bold].bvh"
    terminal.run_in_terminal(source, None)
    for words in ("take [/bold].bvh", "Held: Arms out", "90°", "not responding", "Postures held: 1"):
        assert words in output.getvalue()
    assert ("\x1b" in output.getvalue()) == is_terminal


def test_a_log_gives_a_prompt_once_and_ends_on_time(capsys):
    terminal.run_in_terminal(Scripted(prompt=Prompt("Stand still.", problem="The head moved.")), 0.3)
    lines = ["Source: Simulated wearer", "Calibration: The head moved. Stand still.", "Postures held: 0"]
    assert capsys.readouterr().out.splitlines() == lines
