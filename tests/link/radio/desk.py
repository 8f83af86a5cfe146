"""Boards on a desk: the real main.py under real MicroPython, with the ports' modules mocked."""

import json
import shutil
import socket
import subprocess
import time
from contextlib import ExitStack
from pathlib import Path
from types import SimpleNamespace

from kinesuit.bundled_files import NODE
from kinesuit.link.firmware.pseudo_terminal import serial_port_of
from kinesuit.link.merge import discovery
from kinesuit.link.radio.node_config import CONFIG_NAME
from kinesuit.link.transports import Program

MOCKS = Path(__file__).parent / "mocks"
NETWORK = {"network": "Café 🏠", "password": 'pässword "of" \\the house'}
MACHINES = {
    "esp32": "Generic ESP32 module with ESP32",
    "esp32s3": "Generic ESP32S3 module with ESP32-S3",
    "pico2w": "Raspberry Pi Pico 2 W with RP2350",
}


def free_port():
    with socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def until(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "it never came true"
        time.sleep(0.02)
    return result


def set_up_mocks(folder, kind, port, bridge, real_drivers=True):
    """`port` is the loopback port that stands for this board's ESP-NOW radio, and `bridge` its bridge's."""
    setup = {
        "machine": MACHINES.get(kind, kind),
        "id": folder.name,
        "network": [*NETWORK.values()],
        "port": port,
        "bridge": bridge,
        "real_drivers": real_drivers,
    }
    (folder / "desk.json").write_text(json.dumps(setup, ensure_ascii=False), encoding="utf-8")


class Board:
    def __init__(self, folder):
        self.folder = folder
        self._power = ExitStack()

    def _command(self, script=None):
        script = script or (MOCKS / "power_on.py").read_text()
        start = f"import os, sys; os.chdir({str(self.folder)!r}); sys.path[:] = {[str(MOCKS), str(NODE)]!r}\n"
        start += f"sys.modules.pop('os', None)\n{script}"
        return [shutil.which("micropython"), "-c", start]

    def switch_on(self):
        self.port = self._power.enter_context(serial_port_of(Program(self._command())))

    def run(self, script=None):
        """What it prints, with no port, until it ends."""
        self.switch_off()
        return subprocess.check_output(
            self._command(script), input="", stderr=subprocess.STDOUT, text=True, timeout=60
        )

    def switch_off(self):
        self._power.close()

    def diary(self):
        path = self.folder / "diary.txt"
        return path.read_text().splitlines() if path.exists() else []


class Desk:
    def __init__(self, folder):
        self.boards = []
        self.usb = []
        """The ports that the computer lists."""
        self._folder = folder
        self._bridge = free_port()

    def board(self, kind="esp32", config=None, real_drivers=False):
        folder = self._folder / f"board-{len(self.boards)}"
        folder.mkdir()
        port = self._bridge if config and b'"bridge"' in config else free_port()
        set_up_mocks(folder, kind, port, self._bridge, real_drivers)
        if config:
            (folder / CONFIG_NAME).write_bytes(config)
        self.boards.append(board := Board(folder))
        board.switch_on()
        return board

    def plug(self, name, ids=(0x2E8A, 0x0005), number="E66141040362", socket="1-1"):
        vid, pid = ids
        self.usb.append(
            SimpleNamespace(
                device=name, vid=vid, pid=pid, serial_number=number, location=socket, description=""
            )
        )


def found(**settings):
    """The link, once some board has had time to start."""

    def attempt():
        try:
            return discovery.open_boards(None, settings)
        except discovery.NoBoardError:
            return None

    return until(attempt)
