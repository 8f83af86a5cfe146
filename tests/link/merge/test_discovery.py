"""Finding boards on USB, and leaving other things alone."""

import os
import select
import socket
import tty

import pytest

from kinesuit.link.merge import discovery
from kinesuit.link.merge.discovery import NoBoardError, open_boards
from kinesuit.link.radio.node_config import key_path, make_config
from tests.link.radio.desk import NETWORK, found, until
from tests.link.radio.test_radios import name_sensors, present, streams

CH340 = (0x1A86, 0x7523)


@pytest.fixture
def stranger():
    """Some other serial device: its own end, and its port."""
    device, port = os.openpty()
    tty.setraw(port)
    yield device, os.ttyname(port)
    os.close(device)
    os.close(port)


def test_with_no_board_and_no_key_nothing_is_opened_or_waited_for(desk, monkeypatch):
    monkeypatch.setattr(socket, "socket", lambda *_: pytest.fail("a socket was opened"))
    monkeypatch.setattr(discovery.time, "sleep", lambda _: pytest.fail("it waited"))
    with pytest.raises(NoBoardError, match="Plug one in") as error:
        open_boards(None, {})
    assert error.value.problems == []


def test_a_strange_device_with_a_boards_ids_is_sent_nothing(desk, stranger):
    desk.plug(stranger[1])
    with pytest.raises(NoBoardError, match=f"{stranger[1]} is silent"):
        open_boards(None, {})
    assert select.select([stranger[0]], [], [], 0)[0] == []


def test_an_adapter_is_not_opened_until_it_has_been_named_and_has_answered(desk, stranger, monkeypatch):
    board = desk.board()
    desk.plug(stranger[1], CH340, None, "1-1")
    desk.plug(board.port, CH340, None, "1-2")
    opened, real = [], discovery.SerialPort
    monkeypatch.setattr(discovery, "SerialPort", lambda name: opened.append(name) or real(name))
    with pytest.raises(NoBoardError, match=f"--source {board.port}"):
        open_boards(None, {})
    assert opened == []
    open_boards(board.port, {}).close()
    with found() as link:
        streams(link, "sensor_0")
    assert set(opened) == {board.port}


@pytest.mark.parametrize("named", [False, True])
def test_an_unplugged_board_is_awaited_under_any_name(desk, named):
    board = desk.board("pico2w")
    desk.plug(first_name := board.port)
    with open_boards(board.port, {}) if named else found() as link:
        name_sensors(link, "head")
        board.switch_off()
        desk.usb.clear()
        until(lambda: link.fault.endswith("Waiting for it.") and not present(link))
        assert link.orientation("head") is None and not link.finished
        board.switch_on()
        renamed = board.folder / "port"
        renamed.symlink_to(board.port)
        desk.plug(str(renamed))
        streams(link, "head")
        until(lambda: not link.fault)
        assert first_name not in link.label


def test_a_wired_board_works_though_the_radio_key_is_damaged(desk):
    key_path().write_text("{")
    with pytest.raises(NoBoardError, match="is damaged"):
        open_boards(None, {})
    desk.plug(desk.board("pico2w").port)
    with found() as link:
        streams(link, "sensor_0")


def test_a_port_that_another_program_listens_on_is_explained(desk):
    with socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as other:
        other.bind(("127.0.0.1", 0))
        make_config("wifi", host=f"127.0.0.1:{other.getsockname()[1]}", **NETWORK)
        with pytest.raises(NoBoardError, match="Is Kinesuit already running"):
            open_boards(None, {})
