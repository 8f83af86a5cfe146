"""Which serial ports may be boards, which can be opened unasked, and what to do if one will not open."""

import errno
import hashlib
import sys
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from serial.tools import list_ports

from kinesuit.folders import data_folder

_NATIVE_USB = {(0x16C0, 0x0483): "teensy", (0x2E8A, 0x0005): "pico", (0x303A, 0x4001): "esp32s3"}
# Printers, modems and Arduinos carry these chips too, and many restart when the port is opened.
_ADAPTERS = {
    (0x303A, 0x1001): "esp32s3",  # the built-in one, as in the bootloader
    (0x10C4, 0xEA60): "esp32",  # CP2102, CP2104
    (0x1A86, 0x7523): "esp32",  # CH340
    (0x1A86, 0x55D3): "esp32",  # CH343
    (0x1A86, 0x55D4): "esp32",  # CH9102
    (0x0403, 0x6001): "esp32",  # FT232R
    (0x0403, 0x6015): "esp32",  # FT231X
}
_SHORTEST_SERIAL_NUMBER = 5  # a CH340 has none, and most CP2102s say 0001
_BUSY = "Another program has it open. Close any other Kinesuit, serial monitor or Thonny."
_ABSENT = "Nothing is plugged in there."


@dataclass(frozen=True)
class Port:
    name: str
    kind: str
    """`teensy`, `pico`, `esp32s3` or `esp32`: a guess from the USB ids, which only a handshake confirms."""
    description: str = ""
    serial_number: str = ""
    adapter: str = ""
    """What tells this USB-to-UART chip from others: its serial number, or failing that its socket."""


def find_ports() -> list[Port]:
    """The serial ports that may be boards. None is opened."""
    ports = []
    for found in sorted(list_ports.comports(), key=lambda port: port.device):
        ids, number = (found.vid or 0, found.pid or 0), found.serial_number or ""
        mark = number if len(number) >= _SHORTEST_SERIAL_NUMBER else found.location or found.device
        adapter = f"{ids[0]:04x}:{ids[1]:04x}:{mark}" if ids in _ADAPTERS else ""
        if kind := (_NATIVE_USB | _ADAPTERS).get(ids):
            ports.append(Port(found.device, kind, found.description, number, adapter))
    return ports


def name_now(name: str, serial_number: str) -> str:
    """A board may come back from a reboot or a replugging under another name."""
    renamed = [port.name for port in find_ports() if port.serial_number == serial_number != ""]
    return renamed[0] if len(renamed) == 1 else name


def resets_on_opening(name: str) -> bool:
    """Whether its RTS and DTR may be wired to an ESP32's reset and boot pins."""
    name = name.removeprefix("\\\\.\\").lower()
    return any(port.adapter and port.name.lower() == name for port in find_ports())


def may_open(port: Port) -> bool:
    return not port.adapter or _marker(port).exists()


def remember(name: str) -> None:
    """Kinesuit's firmware has answered on this port, so it may be opened unasked from now on."""
    for port in find_ports():
        if port.adapter and port.name.lower() == name.lower():
            with suppress(OSError):  # the board still works when it is named
                _marker(port).parent.mkdir(parents=True, exist_ok=True)
                _marker(port).touch()


def port_remedy(port: str, error: Exception) -> str:
    """A sentence or two, or an empty string if the cause is unknown."""
    number = getattr(error, "errno", None)
    # On Windows pyserial gives no number, but quotes the error. There, a port in use is "access denied".
    if number in (errno.EBUSY, errno.EAGAIN) or "PermissionError" in str(error):
        return _BUSY
    if number == errno.ENOENT or "FileNotFoundError" in str(error):
        return _ABSENT
    if number == errno.EACCES and sys.platform == "linux":
        if (group := Path(port).group()) != "root":
            return f"Permission was denied. Run `sudo usermod -aG {group} $USER`, then log out and in again."
        return f"Permission was denied. Run `sudo chown $USER {port}` each time that it is plugged in."
    return ""


def _marker(port: Port) -> Path:
    return data_folder() / "known-ports" / hashlib.sha256(port.adapter.encode()).hexdigest()[:16]
