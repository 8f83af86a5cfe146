"""Putting the firmware on a board, asking only for what cannot be found out."""

import os
import sys
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass
from typing import Protocol

from kinesuit.errors import KinesuitError
from kinesuit.flash.boards import HUBS, TITLES, choose
from kinesuit.flash.handshake import confirm, identify
from kinesuit.flash.hub import flash_hub
from kinesuit.flash.node import flash_node
from kinesuit.link.ports import Port, may_open, remember
from kinesuit.link.radio.node_config import load_host_radio, make_config, merged_config
from kinesuit.link.wire.messages import Board, Capability
from kinesuit.observer import Observer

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
    battery: tuple[int, int, float] | None = None
    clear: bool = False


class FlashUser(Protocol):
    def say(self, text: str) -> None: ...

    def can_ask(self) -> bool: ...

    def ask(
        self, question: str, default: str | None = None, *, secret: bool = False, choices: Sequence[str] = ()
    ) -> str: ...

    def confirm(self, question: str) -> None:
        """Raises if the answer is no."""

    def watch_build(self) -> AbstractContextManager[Callable[[str], None]]:
        """Yields what takes each line that PlatformIO prints."""


def flash(
    port_name: str | None, board_name: str | None, options: NodeOptions, user: FlashUser, observer: Observer
) -> None:
    board = Board[board_name.upper()] if board_name else None
    choice = choose(port_name, board)
    port, radio = choice.port, options.radio or ("wifi" if options.network or options.host else "usb")
    if port and not choice.is_hub:
        if not (port_name or board or may_open(port)):
            _ask_before_opening(port, user)
        config, keep_radio = _config(radio, options, user), not (options.radio or radio == "wifi")

        def configure(stored: bytes) -> tuple[str, bytes]:
            return merged_config(b"" if options.clear else stored, config, keep_radio)

        board, radio = flash_node(port, board, configure, user.say, observer)
        role, next_step = _OUTCOMES[radio]
    else:
        if options != NodeOptions():
            raise KinesuitError(
                "--radio, --network, --host, --pins, --battery and --clear are for nodes, not a Teensy."
            )
        board = _teensy_model(port, board, user)
        with user.watch_build() as show:
            flash_hub(board, user.say, show)
        role, next_step = "a hub", _SETUP
    user.say("Waiting for it to start.")
    name, identity = confirm(port, board)
    if (radio == "bridge") != bool(identity.capabilities & Capability.BRIDGE):
        raise KinesuitError(f"The board on {name} answers, but not as {role}. Flash it again.")
    remember(name)
    user.say(f"The {TITLES[board]} on {name} answers as {role}, revision {identity.revision}.\n{next_step}")


def _ask_before_opening(port: Port, user: FlashUser) -> None:
    """Printers and the like have an ESP32's USB chips too, and may restart when their port is opened."""
    if not user.can_ask():
        raise KinesuitError(
            f"{port.name} ({port.description}) may be an ESP32. If so, add --port {port.name}."
        )
    user.confirm(f"Is {port.name} ({port.description}) the ESP32 to flash?")


def _teensy_model(port: Port | None, given: Board | None, user: FlashUser) -> Board:
    """The two have the same USB ids, and the loader would put either image on either."""
    identity = identify(port.name) if port else None  # also shows a lack of permission before the long build
    if given:
        return given
    if identity and identity.board in HUBS:
        return Board(identity.board)
    if not user.can_ask():
        raise KinesuitError("Say which Teensy this is: --board teensy40, or teensy41 if it has an SD socket.")
    model = user.ask("Which Teensy is it? The 4.1 has an SD socket", choices=["4.0", "4.1"])
    return Board.TEENSY40 if model == "4.0" else Board.TEENSY41


def _config(radio: str, options: NodeOptions, user: FlashUser) -> bytes:
    if radio != "wifi":
        if options.network or options.host:
            raise KinesuitError("--network and --host go with --radio wifi.")
        return make_config(radio, pins=options.pins, battery=options.battery)
    network, host, password = options.network, options.host, os.environ.get(PASSWORD_VARIABLE)
    hint = f"`{_ADDRESS_COMMANDS.get(sys.platform, 'hostname -I')}` shows it"
    if not ((network and host and password is not None) or user.can_ask()):
        raise KinesuitError(
            f"A Wi-Fi node needs --network, --host with this computer's address ({hint}), "
            f"and the password in {PASSWORD_VARIABLE}. On a terminal they are asked for."
        )
    network = network or user.ask("The Wi-Fi network's name (2.4 GHz)")
    if password is None:
        password = user.ask("Its password (not shown)", "", secret=True)
    if not host:
        known = load_host_radio()
        latest = "{}:{}".format(*known.addresses[-1]) if known and known.addresses else None
        host = user.ask(f"This computer's address on it ({hint})", latest)
    return make_config(
        radio, network=network, password=password, host=host, pins=options.pins, battery=options.battery
    )
