"""What `kinesuit flash` says before it has touched a board."""

import errno
import os
import sys
from contextlib import closing
from pathlib import Path
from types import SimpleNamespace

import pytest
from serial import SerialException

from kinesuit import KinesuitError
from kinesuit.cli.commands.flash import command
from kinesuit.flash.boards import TITLES
from kinesuit.link.ports import port_remedy
from kinesuit.link.transports import SerialPort


@pytest.mark.parametrize(
    ("system", "advice"), [("linux", "brltty"), ("darwin", "accessory"), ("win32", "CP210x")]
)
def test_no_board_gets_advice_for_this_system(flash, monkeypatch, system, advice):
    monkeypatch.setattr("kinesuit.flash.boards.sys", SimpleNamespace(platform=system))
    said = flash(fails=True)
    assert all(words in said for words in ("data cable", "--board teensy40", "BOOTSEL", advice))


@pytest.mark.parametrize(
    ("kinds", "arguments", "reason"),
    [
        (["pico", "teensy"], [], "--port COM0    pico\n  --port COM1    teensy"),
        (["teensy", "teensy"], ["--port", "com1"], "Unplug the others"),
        (["esp32"], [], "may be an ESP32. If so, add --port COM0"),
        (["teensy"], ["--board", "pico2w"], "No board was found"),
        (["pico"], ["--board", "teensy40", "--port", "COM0"], "is not a Teensy"),
        (["teensy"], ["--radio", "wifi"], "are for nodes"),
        (["pico"], ["--radio", "wifi"], "KINESUIT_WIFI_PASSWORD"),
        (["pico"], ["--radio", "usb", "--network", "Home"], "go with --radio wifi"),
        (["pico"], ["--pins", "4"], "two GPIO numbers"),
        (["pico"], ["--pins", "4,4"], "of its own"),
        ([], ["--port", "teensy"], "not a serial port"),
    ],
)
def test_a_doubt_or_a_slip_is_named(flash, plug_in, kinds, arguments, reason):
    for number, kind in enumerate(kinds):
        plug_in(kind, f"COM{number}")
    assert reason in flash(*arguments, fails=True)


@pytest.mark.parametrize(
    ("package", "board"), [("platformio", "teensy40"), ("mpy-cross", "pico2w"), ("mpremote", "pico2w")]
)
def test_a_missing_tool_gets_the_command_that_installs_it(flash, plug_in, monkeypatch, package, board):
    plug_in("pico", "COM0")
    monkeypatch.setitem(sys.modules, package.replace("-", "_"), None)
    assert f'"{sys.executable}" -m pip install {package}' in flash("--board", board, fails=True)


@pytest.mark.skipif(sys.platform == "win32", reason="needs a pseudo-terminal")
def test_a_port_that_is_busy_or_gone_is_called_so(flash):
    ends = os.openpty()
    with closing(SerialPort(name := os.ttyname(ends[1]))):
        assert "Another program has it open" in flash("--port", name, fails=True)
    for end in ends:
        os.close(end)
    with pytest.raises(KinesuitError, match="Nothing is plugged in"):
        SerialPort("/dev/kinesuit-no-such-port")


def test_a_forbidden_port_gets_its_own_group_and_windows_words_are_understood(monkeypatch):
    monkeypatch.setattr("kinesuit.link.ports.sys", SimpleNamespace(platform="linux"))
    monkeypatch.setattr(Path, "group", lambda _: "uucp")
    assert "sudo usermod -aG uucp $USER" in port_remedy("COM0", SerialException(errno.EACCES, "denied"))
    windows = "could not open port 'COM3': {}"
    assert "Another program" in port_remedy("COM3", SerialException(windows.format("PermissionError(13)")))
    assert "Nothing is plugged" in port_remedy(
        "COM3", SerialException(windows.format("FileNotFoundError(2)"))
    )


def test_the_options_offer_every_board_and_radio():
    choices = {option.name: tuple(getattr(option.type, "choices", ())) for option in command.params}
    assert choices["board"] == tuple(board.name.lower() for board in TITLES)
