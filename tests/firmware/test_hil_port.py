"""`pytest tests/hil --port PORT`, with the native hub standing in for a board on USB."""

import os
import select
import socket
import subprocess
import sys
import threading
from contextlib import closing, contextmanager

import pytest

from kinesuit.bundled_files import SOURCE_ROOT
from kinesuit.link.firmware import program
from kinesuit.link.wire import messages as m
from kinesuit.link.wire.framing import Decoder
from tests.hil.host import Host

tty = pytest.importorskip("tty", exc_type=ImportError)


class UsbCable(threading.Thread):
    """Joins the firmware to a pseudo-terminal at `port`, which is gone for a while after each reboot."""

    def __init__(self, firmware_end, port):
        super().__init__(daemon=True)
        self.firmware_end, self.port = firmware_end, port
        self.pulled = threading.Event()
        self.plugged_in = threading.Event()
        self.appearances = 0

    def run(self):
        while not self.pulled.wait(0.3):
            board_end, host_end = os.openpty()
            tty.setraw(host_end)
            os.set_blocking(board_end, False)
            self.port.symlink_to(os.ttyname(host_end))
            self.appearances += 1
            self.plugged_in.set()
            self.carry_until_reboot(board_end)
            self.port.unlink()
            os.close(board_end)
            os.close(host_end)

    def carry_until_reboot(self, board_end):
        other = {board_end: self.firmware_end, self.firmware_end: board_end}
        waiting = dict.fromkeys(other, b"")
        decoder, heard_before = Decoder(), False
        while not self.pulled.is_set():
            readable, writable, _ = select.select(
                [end for end in other if not waiting[other[end]]],
                [end for end in other if waiting[end]],
                [],
                0.1,
            )
            for end in writable:
                waiting[end] = waiting[end][os.write(end, waiting[end]) :]
            for end in readable:
                waiting[other[end]] = data = os.read(end, 4096)
                for frame in decoder.feed(data if end == self.firmware_end else b""):
                    if frame.sequence == 0 and heard_before:
                        return
                    heard_before = True


@contextmanager
def board_on_usb(folder):
    ours, theirs = socket.socketpair()
    ours.setblocking(False)
    cable = UsbCable(ours.fileno(), folder / "port")
    with ours, theirs, program("hub", folder).start(theirs.fileno(), theirs.fileno()) as process:
        cable.start()
        try:
            assert cable.plugged_in.wait(60)
            yield cable
        finally:
            cable.pulled.set()
            cable.join()
            process.kill()


def test_the_suite_follows_a_board_through_reboots_and_leaves_it_as_it_was(need, tmp_path):
    need("g++")
    with board_on_usb(tmp_path) as cable:
        with closing(Host(str(cable.port))) as host:
            host.command(m.Configure, m.Setting.RATE, 0, 200)
            host.command(m.Configure, m.Setting.SEGMENT, 15, m.Segment.HEAD)
            host.command(m.Calibration, 15, (0.01, 0.02, 0.03), *host.calibration(15)[1:])
            host.command(m.Store)
            before = host.stored_state()
        done = subprocess.run(
            [sys.executable, "-m", "pytest", "tests/hil", "--port", cable.port, "-p", "no:cacheprovider"],
            cwd=SOURCE_ROOT,
            env={name: value for name, value in os.environ.items() if not name.startswith("PYTEST_")},
            capture_output=True,
            text=True,
        )
        assert done.returncode == 0, done.stdout + done.stderr
        assert cable.appearances == 3
        with closing(Host(str(cable.port))) as host:
            assert host.command(m.Query, m.Setting.RATE, 0) == 200
            assert host.stored_state() == before
