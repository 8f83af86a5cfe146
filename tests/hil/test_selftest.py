"""`kinesuit selftest` itself, with the native hub standing in for a board on USB."""

import os
import select
import shutil
import socket
import threading
from contextlib import closing, contextmanager

import pytest
from click.testing import CliRunner

from kinesuit import cli
from kinesuit.bundled_files import NODE
from kinesuit.link import firmware
from kinesuit.link.device import Device
from kinesuit.link.firmware import program
from kinesuit.link.wire import messages as m
from kinesuit.link.wire.framing import Decoder
from kinesuit.selftest import suite
from kinesuit.selftest.check import Check
from kinesuit.selftest.checks import commands, storage
from kinesuit.selftest.examiner import Examiner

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


def selftest(firmware):
    return CliRunner().invoke(cli.kinesuit, ["selftest", "--firmware", str(firmware)])


@pytest.fixture
def cable(need, tmp_path):
    """Its board has settings of its own, which each test must leave as they were."""
    need("g++")
    with board_on_usb(tmp_path) as cable:
        with closing(Examiner(str(cable.port))) as host:
            host.command(m.Configure, m.Setting.RATE, 0, 200)
            host.command(m.Configure, m.Setting.SEGMENT, 15, m.Segment.HEAD)
            host.command(m.Calibration, 15, (0.01, 0.02, 0.03), *host.calibration(15)[1:])
            host.command(m.Store)
            before = host.stored_state()
        yield cable
        with closing(Examiner(str(cable.port))) as host:
            assert host.setting(m.Setting.RATE) == 200
            assert host.stored_state() == before


def test_it_follows_a_board_through_reboots(cable):
    done = selftest(cable.port)
    assert done.exit_code == 0, done.output
    assert done.output.endswith(f"{len(suite.CHECKS) - 6} passed, 0 failed, 6 skipped\n")
    assert cable.appearances == 3


def test_ctrl_c_in_the_middle_of_storing_puts_the_settings_back(cable, monkeypatch):
    def interrupted(board):
        board.command(m.Configure, m.Setting.RATE, 0, 101)
        board.command(m.Store)
        raise KeyboardInterrupt

    monkeypatch.setattr(suite, "CHECKS", [Check("", "storage", interrupted)])
    assert selftest(cable.port).exit_code == 1


def test_a_broken_firmware_is_told_of_in_plain_words(need, tmp_path, monkeypatch):
    need("micropython")
    node = shutil.copytree(NODE, tmp_path / "node")
    with (node / "core" / "settings" / "storage.py").open("a", encoding="utf-8") as file:
        file.write("\nStorage.store = lambda *_: True\n")
    monkeypatch.setattr(firmware, "NODE", node)
    monkeypatch.setattr(suite, "CHECKS", [commands.hello, storage.stored_last])
    done = selftest("node")
    assert done.exit_code == 1
    assert done.output.splitlines()[1:] == [
        "pass  It says what it is",
        "FAIL  What was stored last is in force after a reboot",
        "      The stored rate was 100, and should be 103.",
        "1 passed, 1 failed, 0 skipped",
    ]


def test_a_port_with_no_firmware_behind_it_is_one_error(monkeypatch):
    monkeypatch.setattr(Device, "attempts", 1)
    ends = os.openpty()
    assert "Is Kinesuit's firmware on it?" in str(selftest(os.ttyname(ends[1])).exception)
    for end in ends:
        os.close(end)
