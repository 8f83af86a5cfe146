"""`kinesuit flash` with the real mpremote and mpy-cross, against real MicroPython that then runs main.py."""

import functools
import json
import os
from contextlib import ExitStack, closing
from types import SimpleNamespace

import pytest

from kinesuit import KinesuitError
from kinesuit.flash import handshake, node, prompt
from kinesuit.flash.node_files import compile_node
from kinesuit.link.device import Device
from kinesuit.link.ports import Port, find_ports, may_open
from kinesuit.link.radio.envelope import unseal
from kinesuit.link.radio.node_config import key_path, load_host_radio, make_config, merged_config
from kinesuit.link.transports import SerialPort
from kinesuit.link.wire import messages as m
from tests.flash.micropython_board import MicroPythonBoard, desk

ESP32, ESP32S3, PICO = "esp32", "esp32s3", "pico2w"
NETWORK, PASSWORD = desk.NETWORK.values()
compiled = functools.cache(compile_node)
DESKTOP = "x64"


@pytest.fixture
def board_of(need, tmp_path, plug_in, monkeypatch):
    need("micropython")
    monkeypatch.setattr(node, "compile_node", compiled)
    monkeypatch.setattr(prompt, "WAKE_SECONDS", 60)
    monkeypatch.setattr(handshake, "BOOT_SECONDS", 60)
    monkeypatch.setattr(handshake, "LISTEN_SECONDS", 60)
    with ExitStack() as stack:

        def start(machine, with_files=True):
            """`with_files` saves copying what is known to copy."""
            board = stack.enter_context(closing(MicroPythonBoard(tmp_path, machine)))
            for path, contents in compiled(DESKTOP).items():
                if with_files and path != "main.py":
                    (board.flash / path).parent.mkdir(exist_ok=True)
                    (board.flash / path).write_bytes(contents)
            plug_in("pico" if machine == PICO else "esp32", board.port)
            return board

        yield start


def test_a_new_pico_is_found_flashed_and_confirmed_and_again_while_it_runs(board_of, flash):
    board = board_of(PICO, with_files=False)
    (board.flash / "main.py").write_text("print('mine')")
    (board.flash / "core").mkdir()
    (board.flash / "core" / "node.py").write_text("raise ImportError('a copy made by hand')")
    assert f"The Pico 2 W on {board.port} answers as a node on USB" in flash()
    assert {path: (board.flash / path).read_bytes() for path in compiled(DESKTOP)} == compiled(DESKTOP)
    assert not key_path().exists()

    with closing(Device(SerialPort(board.port), lambda _: None)) as device:
        device.command(m.Configure, m.Setting.SEGMENT, 0, m.Segment.HEAD)
        device.command(m.Store)
    flash("--pins", "0,1", "--pins", "2,3")
    assert json.loads((board.flash / "config.json").read_bytes())["pins"] == [[0, 1], [2, 3]]
    assert (board.flash / "main_before_kinesuit.py").read_text() == "print('mine')"
    assert board.hard_resets == 2
    with closing(Device(SerialPort(board.port), lambda _: None)) as device:
        assert device.command(m.Query, m.Setting.SEGMENT, 0) == m.Segment.HEAD


def test_a_wifi_node_gets_the_password_and_key_which_are_never_shown(board_of, flash):
    board = board_of(ESP32S3)
    said = flash(
        "--radio", "wifi", typed=f"y\n{NETWORK}\n{PASSWORD}\n127.0.0.1:{board.air.getsockname()[1]}\n"
    )
    assert "ESP32-S3" in said and "a Wi-Fi node" in said
    assert unseal(load_host_radio().key, board.air.recv(256))  # it has joined, and calls
    key = load_host_radio().key.hex()
    assert json.loads((board.flash / "config.json").read_bytes())["key"] == key
    assert "house" not in said and key not in said
    assert "house" not in key_path().read_text()
    assert may_open(find_ports()[0])


def test_an_espnow_node_calls_under_this_computers_key(board_of, flash):
    board = board_of(ESP32)
    assert "answers as an ESP-NOW node" in flash("--radio", "espnow", "--port", board.port)
    radio, mac_size = load_host_radio(), 6
    assert unseal(radio.key, board.air.recv(256)[mac_size:])
    assert radio.addresses == ()


def test_flashing_again_keeps_the_radio_and_the_pins_until_they_are_cleared(board_of, flash):
    board = board_of(ESP32)
    (file := board.flash / "config.json").write_bytes(before := make_config("espnow", pins=[(18, 19)]))
    assert "answers as an ESP-NOW node" in flash("--port", board.port)
    assert file.read_bytes() == before
    assert "answers as a node on USB" in flash("--port", board.port, "--clear")
    assert file.read_bytes() == make_config()


def test_a_node_takes_only_what_is_given_anew():
    stored = make_config("wifi", network="Café", password=PASSWORD, host="127.0.0.1", pins=[(18, 19)])
    radio, repinned = merged_config(stored, make_config(pins=[(4, 5)]), keep_radio=True)
    assert (radio, json.loads(repinned)) == ("wifi", json.loads(stored) | {"pins": [[4, 5]]})
    assert merged_config(stored, make_config(), keep_radio=False) == ("usb", make_config(pins=[(18, 19)]))
    for damaged in (b"", stored[:30], b"\xff", b"[]"):
        assert merged_config(damaged, make_config(), keep_radio=True) == ("usb", make_config())


def test_a_bridge_is_confirmed_as_one(board_of, flash):
    board = board_of(ESP32)
    assert "answers as a bridge" in flash("--radio", "Bridge", "--port", board.port)
    assert handshake.identify(board.port).capabilities & m.Capability.BRIDGE


def test_a_node_that_cannot_start_says_why_even_if_nobody_was_listening(board_of, flash, monkeypatch):
    board = board_of(PICO)
    said = flash("--pins", "0,1", "--pins", "4,5", fails=True)
    assert "stopped as it started" in said and "one I2C controller" in said
    monkeypatch.setattr(handshake, "_NUDGE_SECONDS", 0.1)
    with pytest.raises(KinesuitError, match="one I2C controller"):
        handshake.confirm(Port(board.port, "pico"), m.Board.PICO2W)


def test_a_cut_leaves_no_entry_and_no_password_in_the_error(board_of, flash, monkeypatch):
    from mpremote.transport import TransportExecError
    from mpremote.transport_serial import SerialTransport

    def cut(self, path, contents):
        raise TransportExecError(1, repr(contents))

    board = board_of(PICO)
    (board.flash / "main.py").write_bytes(compiled(DESKTOP)["main.py"])
    monkeypatch.setenv("KINESUIT_WIFI_PASSWORD", PASSWORD)
    with monkeypatch.context() as patch:
        patch.setattr(SerialTransport, "fs_writefile", cut)
        said = flash("--network", "Home", "--host", "127.0.0.1", fails=True)
    assert "stopped answering" in said and "house" not in said
    assert not (board.flash / "main.py").exists()
    assert "a Wi-Fi node" in flash("--network", "Home", "--host", "127.0.0.1")


@pytest.mark.parametrize(
    ("machine", "arguments", "reason"),
    [
        (PICO, ["--radio", "espnow"], "has no ESP-NOW"),
        (ESP32, ["--board", "esp32s3"], "--board is wrong"),
        ("ESP32C3 module with ESP32-C3", ["--board", "esp32"], "is 'ESP32C3 module"),
    ],
)
def test_the_wrong_board_is_left_untouched(board_of, flash, machine, arguments, reason):
    board = board_of(machine, with_files=False)
    assert reason in flash(*arguments, fails=True)
    assert list(board.flash.iterdir()) == []


@pytest.mark.parametrize(
    ("machine", "kind"),
    [
        ("TinyPICO with ESP32-PICO-D4", m.Board.ESP32),
        ("Silicognition ManT1S with ESP32-PICO-V3-02", m.Board.ESP32),
        ("TinyS3 with ESP32-S3-FN8", m.Board.ESP32S3),
        ("OMGS3 with ESP32-S3-PICO-1-N8R2", m.Board.ESP32S3),
    ],
)
def test_a_chip_is_known_in_any_package_and_needs_micropython_1_27(machine, kind, monkeypatch):
    monkeypatch.setattr(node, "compile_node", compiled)

    def examined(*version):
        board = SimpleNamespace(evaluate=lambda _: ("micropython", version, machine, 0x2B06))
        return node._examine(board, Port("COM3", "esp32"))[0]

    assert examined(1, 27, 0) == kind
    with pytest.raises(KinesuitError, match=r"needs MicroPython 1\.27"):
        examined(1, 26, 1)


def test_an_old_micropython_gets_the_way_to_a_new_one(board_of, flash, monkeypatch):
    board_of(PICO, with_files=False)
    monkeypatch.setattr(node, "OLDEST_MICROPYTHON", (9, 0))
    said = flash(fails=True)
    assert "needs MicroPython 9.0" in said and "BOOTSEL" in said


def test_a_board_with_no_micropython_gets_the_commands_that_install_it(flash, plug_in, monkeypatch):
    monkeypatch.setattr(node, "compile_node", compiled)
    monkeypatch.setattr(prompt, "WAKE_SECONDS", 0.2)
    ends = os.openpty()
    plug_in("esp32", port := os.ttyname(ends[1]))
    said = flash("--board", "esp32", fails=True)
    for end in ends:
        os.close(end)
    assert f"esptool --port {port} write-flash 0x1000" in said


def test_a_battery_is_kept_by_the_next_flash_and_a_pin_that_cannot_measure_it_is_refused(board_of, flash):
    board = board_of(PICO)
    assert "only on pins 26 to 28" in flash("--battery", "5,500", fails=True)
    assert "both the battery's and" in flash("--battery", "26,500", "--pins", "26,27", fails=True)
    assert "50 to 20,000 mAh" in flash("--battery", "26,5", fails=True)
    (board.flash / "pin.txt").write_text("1900")
    flash("--battery", "26, 500")
    flash()
    assert json.loads((board.flash / "config.json").read_bytes())["battery"] == [26, 500, 2]
