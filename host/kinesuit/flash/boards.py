"""The boards that can be flashed, and finding the one that is meant."""

import os
import sys
from dataclasses import dataclass

from kinesuit.errors import KinesuitError
from kinesuit.link.ports import Port, find_ports
from kinesuit.link.transports import require_port
from kinesuit.link.wire.messages import Board

TITLES = {
    Board.TEENSY40: "Teensy 4.0",
    Board.TEENSY41: "Teensy 4.1",
    Board.ESP32: "ESP32",
    Board.ESP32S3: "ESP32-S3",
    Board.PICO2W: "Pico 2 W",
}
HUBS = (Board.TEENSY40, Board.TEENSY41)

_USB_KINDS = {Board.PICO2W: ("pico",), Board.ESP32: ("esp32",), Board.ESP32S3: ("esp32s3", "esp32")}
_NO_PORT_ADVICE = {
    "linux": "An ESP32's port that comes and goes at once was taken by brltty: `sudo apt remove brltty`, "
    "unless you use a braille display.",
    "darwin": "Allow the accessory to connect if macOS asks (System Settings > Privacy & Security).",
    "win32": "An ESP32 that Device Manager lists as unknown needs the driver for its USB chip: "
    "CP210x from silabs.com, or CH340 from wch-ic.com.",
}


@dataclass(frozen=True)
class Choice:
    port: Port | None
    """None for a Teensy that shows no serial port, as a new one does not."""
    is_hub: bool


def choose(port_name: str | None, board: Board | None) -> Choice:
    """Opens nothing, and never guesses between two boards."""
    ports = find_ports()
    teensies = [port for port in ports if port.kind == "teensy"]
    if port_name:
        require_port(port_name)
        ports = [port for port in ports if _is_same(port.name, port_name)] or [Port(port_name, "")]
    elif board:
        ports = [port for port in ports if port.kind in _USB_KINDS.get(board, ("teensy",))]
    if len(ports) > 1 and any(port.kind != "teensy" for port in ports):
        listed = "".join(f"\n  --port {port.name}    {port.description}" for port in ports)
        raise KinesuitError(f"More than one board is plugged in. Say which:{listed}")
    if not ports and board not in HUBS:
        raise KinesuitError(_no_board(board))
    port = ports[0] if ports else None
    is_hub = board in HUBS if board else port in teensies
    if port and port.kind and is_hub != (port.kind == "teensy"):
        raise KinesuitError(f"{port.name} is {'not ' * is_hub}a Teensy, so --board is wrong for it.")
    if is_hub and len(teensies) > 1:
        raise KinesuitError("The Teensy loader takes the first Teensy that it finds. Unplug the others.")
    return Choice(port, is_hub)


def how_to_install_micropython(board: Board, port: str) -> str:
    if board == Board.PICO2W:
        return (
            "Get the .uf2 file from https://micropython.org/download/RPI_PICO2_W, hold BOOTSEL while "
            "plugging the Pico in, and copy the file to the drive that appears."
        )
    name, address = ("ESP32_GENERIC", "0x1000") if board == Board.ESP32 else ("ESP32_GENERIC_S3", "0")
    return (
        f"For an {TITLES[board]}, get the .bin file from https://micropython.org/download/{name} and run:\n"
        "  pip install esptool\n"
        f"  esptool --port {port} erase-flash\n"
        f"  esptool --port {port} write-flash {address} FILE.bin"
    )


def boards_behind(port: Port) -> list[Board]:
    """The nodes that have this kind of USB port."""
    return [board for board, kinds in _USB_KINDS.items() if port.kind in (*kinds, "")]


def _is_same(listed: str, given: str) -> bool:
    """A port may be given by a link to it, such as those in /dev/serial/by-id."""
    return listed.lower() in (given.lower(), os.path.realpath(given).lower())


def _no_board(board: Board | None) -> str:
    lines = ["No board was found. Plug one in with a data cable: some cables only charge."]
    if board is None:
        lines.append("A new Teensy shows no port. Run `kinesuit flash --board teensy40`, or teensy41.")
    if board in (None, Board.PICO2W):
        lines.append(
            f"A new Pico 2 W needs MicroPython first. {how_to_install_micropython(Board.PICO2W, '')}"
        )
    if board != Board.PICO2W and sys.platform in _NO_PORT_ADVICE:
        lines.append(_NO_PORT_ADVICE[sys.platform])
    return "\n- ".join(lines)
