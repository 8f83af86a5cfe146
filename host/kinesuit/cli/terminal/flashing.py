"""The conversation of `kinesuit flash`."""

import os
import sys
from collections.abc import Iterable
from dataclasses import dataclass

import click
from rich.console import Console
from rich.progress import track
from rich.text import Text

from kinesuit.errors import KinesuitError
from kinesuit.flash.boards import HUBS, TITLES, choose
from kinesuit.flash.handshake import confirm, identify
from kinesuit.flash.hub import flash_hub
from kinesuit.flash.node import flash_node
from kinesuit.link.ports import Port, may_open, remember
from kinesuit.link.radio.node_config import load_host_radio, make_config
from kinesuit.link.wire.messages import Board, Capability

PASSWORD_VARIABLE = "KINESUIT_WIFI_PASSWORD"

_ADDRESS_COMMANDS = {"win32": "ipconfig", "darwin": "ipconfig getifaddr en0"}
_SETUP = "Next, with the sensors wired: `kinesuit setup`."
_OUTCOMES = {
    "usb": ("a node on USB", _SETUP),
    "wifi": ("a Wi-Fi node", "Next, run it on its battery: `kinesuit doctor` shows whether it is heard."),
    "espnow": ("an ESP-NOW node", "It needs another ESP32 left on USB: `kinesuit flash --radio bridge`."),
    "bridge": (
        "a bridge",
        "Leave it on USB. Flash each node with `kinesuit flash --radio espnow --port PORT`.",
    ),
}


@dataclass(frozen=True)
class NodeOptions:
    radio: str | None = None
    network: str | None = None
    host: str | None = None
    pins: tuple[tuple[int, int], ...] = ()


def flash(port_name: str | None, board_name: str | None, options: NodeOptions, verbose: bool) -> None:
    board = Board[board_name.upper()] if board_name else None
    choice = choose(port_name, board)
    port, radio = choice.port, options.radio or ("wifi" if options.network or options.host else "usb")
    if port and not choice.is_hub:
        if not (port_name or board or may_open(port)):
            _ask_before_opening(port)
        board = flash_node(port, board, radio, _config(radio, options), click.echo, _track)
        role, next_step = _OUTCOMES[radio]
    else:
        if options != NodeOptions():
            raise KinesuitError("--radio, --network, --host and --pins are for nodes, and this is a Teensy.")
        board = _teensy_model(port, board)
        _flash_hub(board, verbose)
        role, next_step = "a hub", _SETUP
    click.echo("Waiting for it to start.")
    name, identity = confirm(port, board)
    if (radio == "bridge") != bool(identity.capabilities & Capability.BRIDGE):
        raise KinesuitError(f"The board on {name} answers, but not as {role}. Flash it again.")
    remember(name)
    click.echo(f"The {TITLES[board]} on {name} answers as {role}, revision {identity.revision}.\n{next_step}")


def _can_ask() -> bool:
    return sys.stdin.isatty()


def _ask_before_opening(port: Port) -> None:
    """Printers and the like have an ESP32's USB chips too, and may restart when their port is opened."""
    if not _can_ask():
        raise KinesuitError(
            f"{port.name} ({port.description}) may be an ESP32. If so, add --port {port.name}."
        )
    click.confirm(f"Is {port.name} ({port.description}) the ESP32 to flash?", default=True, abort=True)


def _teensy_model(port: Port | None, given: Board | None) -> Board:
    """The two have the same USB ids, and the loader would put either image on either."""
    identity = identify(port.name) if port else None  # also shows a lack of permission before the long build
    if given:
        return given
    if identity and identity.board in HUBS:
        return Board(identity.board)
    if not _can_ask():
        raise KinesuitError("Say which Teensy this is: --board teensy40, or teensy41 if it has an SD socket.")
    model = click.prompt("Which Teensy is it? The 4.1 has an SD socket", type=click.Choice(["4.0", "4.1"]))
    return Board.TEENSY40 if model == "4.0" else Board.TEENSY41


def _flash_hub(board: Board, verbose: bool) -> None:
    if verbose:
        flash_hub(board, click.echo, click.echo)
        return
    console = Console(markup=False, highlight=False, soft_wrap=True)
    with console.status("") as status:
        flash_hub(board, console.print, lambda line: status.update(Text(line[: console.width - 4], "dim")))


def _config(radio: str, options: NodeOptions) -> bytes:
    if radio != "wifi":
        if options.network or options.host:
            raise KinesuitError("--network and --host go with --radio wifi.")
        return make_config(radio, pins=options.pins)
    network, host, password = options.network, options.host, os.environ.get(PASSWORD_VARIABLE)
    hint = f"`{_ADDRESS_COMMANDS.get(sys.platform, 'hostname -I')}` shows it"
    if not ((network and host and password is not None) or _can_ask()):
        raise KinesuitError(
            f"A Wi-Fi node needs --network, --host with this computer's address ({hint}), "
            f"and the password in {PASSWORD_VARIABLE}. On a terminal they are asked for."
        )
    network = network or click.prompt("The Wi-Fi network's name (2.4 GHz)")
    if password is None:
        password = click.prompt("Its password (not shown)", "", hide_input=True, show_default=False)
    if not host:
        known = load_host_radio()
        latest = "{}:{}".format(*known.addresses[-1]) if known and known.addresses else None
        host = click.prompt(f"This computer's address on it ({hint})", latest)
    return make_config(radio, network=network, password=password, host=host, pins=options.pins)


def _track(paths: list[str]) -> Iterable[str]:
    console = Console(stderr=True)
    return track(paths, "", console=console, transient=True, disable=not console.is_terminal)
