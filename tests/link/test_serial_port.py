"""Opening and closing a port, on a model of the two transistors that reset an ESP32."""

import sys

import pytest
import serial

from kinesuit.link import ports
from kinesuit.link.transports import SerialPort


class WindowsPort(serial.SerialBase):
    """Its driver moves the lines one at a time: RTS first on opening, and DTR first on closing."""

    def open(self):
        self.lines, self.resets, self.is_open = {"dtr": False, "rts": False}, 0, True
        self._update_rts_state()
        self._update_dtr_state()

    def close(self):
        if self.is_open:
            self._move(dtr=False)
            self._move(rts=False)
        self.is_open = False

    def _update_rts_state(self):
        self._move(rts=self._rts_state)

    def _update_dtr_state(self):
        self._move(dtr=self._dtr_state)

    def _move(self, **line):
        self.lines |= line
        self.resets += self.lines == {"dtr": False, "rts": True}


@pytest.mark.parametrize("name", ["COM7", r"\\.\com7"])
def test_on_windows_an_esp32_is_not_reset_by_opening_or_closing_its_port(monkeypatch, name):
    monkeypatch.setattr(ports, "find_ports", lambda: [ports.Port("COM7", "esp32", adapter="10c4:ea60:1")])
    with monkeypatch.context() as windows:
        windows.setattr(serial, "Serial", WindowsPort)
        windows.setattr(sys, "platform", "win32")
        port = SerialPort(name)
    assert port._port.lines == {"dtr": True, "rts": True}
    port.close()
    assert port._port.resets == 0
