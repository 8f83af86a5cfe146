import pytest
from serial.tools import list_ports

from tests.link.radio.desk import Desk


@pytest.fixture
def desk(need, tmp_path, monkeypatch):
    need("micropython")
    desk = Desk(tmp_path)
    monkeypatch.setattr(list_ports, "comports", lambda: list(desk.usb))
    yield desk
    for board in desk.boards:
        board.switch_off()
