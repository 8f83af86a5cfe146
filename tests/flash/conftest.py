import time
from types import SimpleNamespace

import pytest
from click.testing import CliRunner
from serial.tools import list_ports

from kinesuit import KinesuitError
from kinesuit.cli.commands.flash import command

USB_IDS = {"teensy": (0x16C0, 0x0483), "pico": (0x2E8A, 0x0005), "esp32": (0x10C4, 0xEA60)}


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.05)


@pytest.fixture(autouse=True)
def plug_in(monkeypatch):
    """`plug_in(kind, port)`. Only these ports are listed, so a board on the desk is never touched."""
    ports = []
    monkeypatch.setattr(list_ports, "comports", lambda: ports)
    monkeypatch.delenv("KINESUIT_WIFI_PASSWORD", raising=False)

    def add(kind, name):
        vid, pid = USB_IDS[kind]
        ports.append(
            SimpleNamespace(
                device=name, vid=vid, pid=pid, description=kind, serial_number=None, location=None
            )
        )

    return add


@pytest.fixture
def flash(monkeypatch):
    """Runs `kinesuit flash`, and returns all that it said. With `typed`, it is on a terminal."""

    def run(*arguments, typed=None, fails=False):
        monkeypatch.setattr(
            "kinesuit.cli.terminal.flashing.FlashTerminal.can_ask", lambda _: typed is not None
        )
        result = CliRunner().invoke(command, arguments, input=typed)
        if not isinstance(result.exception, KinesuitError | SystemExit | None):
            raise result.exception
        said = result.output + str(result.exception or "")
        assert bool(result.exit_code) == fails, said
        return said

    return run
