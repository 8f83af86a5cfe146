"""Real MicroPython, with its real prompt, behind a pseudo-terminal."""

import os
import socket
import subprocess
import threading
from pathlib import Path

import pytest

tty = pytest.importorskip("tty", exc_type=ImportError)
desk = pytest.importorskip("tests.link.radio.desk", exc_type=ImportError)

_BOOT = Path(__file__).with_name("board_boot.py")
_HARD_RESET = 9


class MicroPythonBoard:
    """The interpreter exits where a board would reset, so it is started again."""

    def __init__(self, folder, machine):
        self.flash = folder / "flash"
        self.flash.mkdir()
        self.air = socket.socket(socket.AF_INET, socket.SOCK_DGRAM)
        """Where its calls arrive: always on ESP-NOW, and on Wi-Fi if it is given this address."""
        self.air.bind(("127.0.0.1", 0))
        self.air.settimeout(60)
        desk.set_up_mocks(folder, machine, desk.free_port(), self.air.getsockname()[1])
        self.hard_resets = 0
        self._board_end, self._host_end = os.openpty()
        tty.setraw(self._host_end)
        self.port = os.ttyname(self._host_end)
        self._power = threading.Lock()
        self._on = True
        self._start("cold")
        self._thread = threading.Thread(target=self._supervise)
        self._thread.start()

    def _start(self, boot):
        end = self._board_end
        command = ["micropython", "-i", _BOOT, desk.MOCKS, boot]
        # It keeps its prompt's history in HOME.
        environment = os.environ | dict.fromkeys(["HOME", "DESK_FOLDER"], str(self.flash.parent))
        self._process = subprocess.Popen(
            command,
            cwd=self.flash,
            env=environment,
            stdin=end,
            stdout=end,
            stderr=end,
            start_new_session=True,
        )

    def _supervise(self):
        while True:
            status = self._process.wait()
            with self._power:
                if not self._on:
                    return
                if status == _HARD_RESET:
                    self.hard_resets += 1
                    self._start("cold")
                else:  # a soft reset from the raw prompt, which comes back to it without running main.py
                    os.write(self._board_end, b"MPY: soft reboot\r\n")
                    os.write(self._host_end, b"\x01")
                    self._start("warm")

    def close(self):
        with self._power:
            self._on = False
            self._process.kill()
        self._thread.join()
        self.air.close()
        os.close(self._board_end)
        os.close(self._host_end)
