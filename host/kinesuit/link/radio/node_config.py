"""The file that flashing puts on a node, and what this computer keeps in order to hear its radio nodes.

Both formats are in protocol/radio.md. No error or `repr` here holds a password or the key.
"""

import ipaddress
import json
import secrets
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated

import msgspec

from kinesuit.errors import KinesuitError
from kinesuit.folders import data_folder
from kinesuit.formats.files import write_file
from kinesuit.link.radio import RADIOS

CONFIG_NAME = "config.json"
"""Beside main.py on the node."""
UDP_PORT = 19283

_VERSION = 1
_KEY_SIZE = 32
_MAX_FILE_SIZE = 65536
_MAX_BUSES = 2
_HIGHEST_PIN = 48

Address = tuple[str, int]


@dataclass(frozen=True)
class HostRadio:
    key: bytes = field(repr=False)
    addresses: tuple[Address, ...] = ()
    """Those that Wi-Fi nodes were told to call. The host listens on no other."""


class _Versioned(msgspec.Struct):
    version: int


class _Stored(_Versioned):
    radio: str
    pins: list[tuple[int, int]] = []
    battery: tuple[int, int, float] | None = None


class _KeyFile(_Versioned):
    key: Annotated[str, msgspec.Meta(pattern=f"^[0-9a-fA-F]{{{2 * _KEY_SIZE}}}$")]
    addresses: list[str]


def make_config(
    radio: str = "usb",
    *,
    network: str = "",
    password: str = "",
    host: str = "",
    pins: Sequence[tuple[int, int]] = (),
    battery: tuple[int, int, float] | None = None,
) -> bytes:
    """The contents of a node's `CONFIG_NAME`. They are secret: never print them or pass them as an argument.

    `host` is this computer's IPv4 address on `network`, with `:port` if not the usual one. `pins` are each
    bus's SDA and SCL; with none, the board's usual pair is used. A radio gets this computer's key, which is
    made on first use, and from then on this computer listens at `host`. `battery` is the pin that measures
    the cell, its mAh, and its voltage over the pin's.
    """
    if radio not in RADIOS:
        raise KinesuitError(f"There is no radio {radio!r}. Choose from {', '.join(RADIOS)}.")
    _check_pins(pins)
    config: dict[str, object] = {"version": _VERSION, "radio": radio, "pins": pins}
    if battery:
        _check_battery(*battery[1:])
        config["battery"] = battery
    addresses = []
    if radio == "wifi":
        _check_network(network, password)
        addresses.append(_parse_address(host))
        config |= {"network": network, "password": password, "host": addresses[0][0], "port": addresses[0][1]}
    if radio != "usb":
        key = _enrol(addresses).key
        if radio != "bridge":  # which only passes datagrams on
            config["key"] = key.hex()
    return json.dumps(config, ensure_ascii=False).encode()  # MicroPython does not join escaped surrogates


def merged_config(stored: bytes, new: bytes, keep_radio: bool) -> tuple[str, bytes]:
    """The radio and the contents for a node that has `stored`. It keeps the wiring that `new` lacks."""
    config = json.loads(new)
    with suppress(msgspec.DecodeError, UnicodeDecodeError):  # there is none, or the node cannot use it either
        old = msgspec.json.decode(stored, type=_Stored)
        if old.version == _VERSION and old.radio in RADIOS:
            wiring = {"pins": config["pins"] or old.pins}
            if battery := config.get("battery") or old.battery:
                wiring["battery"] = battery
            config = (json.loads(stored) if keep_radio else config) | wiring
    return config["radio"], json.dumps(config, ensure_ascii=False).encode()


def key_path() -> Path:
    return data_folder() / "radio-key.json"


def load_host_radio() -> HostRadio | None:
    """None until a radio node has been flashed."""
    path = key_path()
    try:
        with path.open("rb") as file:
            content = file.read(_MAX_FILE_SIZE).decode("utf-8-sig")
        if msgspec.json.decode(content, type=_Versioned).version != _VERSION:
            raise KinesuitError(f"{path} is from a newer release. Upgrade Kinesuit.")
        stored = msgspec.json.decode(content, type=_KeyFile)
        return HostRadio(bytes.fromhex(stored.key), tuple(map(_parse_address, stored.addresses)))
    except FileNotFoundError:
        return None
    except OSError as error:
        raise KinesuitError(f"Cannot read the radio key {path}: {error.strerror}") from error
    except (ValueError, RecursionError):
        raise KinesuitError(
            f"The radio key {path} is damaged. Restore it, or delete it and flash each node with its --radio."
        ) from None


def _enrol(addresses: list[Address]) -> HostRadio:
    before = load_host_radio()
    known = before or HostRadio(secrets.token_bytes(_KEY_SIZE))
    after = HostRadio(known.key, tuple(dict.fromkeys([*known.addresses, *addresses])))
    if after != before:
        listed = [f"{host}:{port}" for host, port in after.addresses]
        content = msgspec.json.encode(_KeyFile(_VERSION, after.key.hex(), listed))
        write_file(key_path(), content, keep_earlier=False, private=True)
    return after


def _parse_address(text: str) -> Address:
    host, colon, digits = text.strip().partition(":")
    try:
        address, port = ipaddress.IPv4Address(host), int(digits) if colon else UDP_PORT
        if address.is_unspecified or address.is_multicast or address.is_reserved or not 0 < port < 65536:
            raise ValueError
    except ValueError:
        raise KinesuitError(
            f"{text!r} is not a computer's IPv4 address. Give this one's on the Wi-Fi network, "
            "such as 192.168.1.20."
        ) from None
    return str(address), port


def _check_network(network: str, password: str) -> None:
    try:
        name_size, password_size = len(network.encode()), len(password.encode())
    except UnicodeEncodeError:
        raise KinesuitError("The Wi-Fi network's name and password must be valid text.") from None
    if not 1 <= name_size <= 32:
        raise KinesuitError("A Wi-Fi network's name is 1 to 32 bytes long.")
    if password and not 8 <= password_size <= 64:
        raise KinesuitError("A Wi-Fi password is 8 to 64 characters long, or empty for an open network.")


def _check_pins(pins: Sequence[tuple[int, int]]) -> None:
    numbers = [pin for pair in pins for pin in pair]
    if len(pins) > _MAX_BUSES:
        raise KinesuitError(f"A node has at most {_MAX_BUSES} I2C buses.")
    if len(set(numbers)) != 2 * len(pins) or not all(0 <= pin <= _HIGHEST_PIN for pin in numbers):
        raise KinesuitError(f"Each bus needs an SDA and an SCL pin of its own, from 0 to {_HIGHEST_PIN}.")


def _check_battery(capacity: int, divider: float) -> None:
    if not 50 <= capacity <= 20_000:
        raise KinesuitError("A battery's capacity is from 50 to 20,000 mAh.")
    if not 1.7 <= divider <= 10:
        raise KinesuitError("A battery's divider is from 1.7 to 10: a full cell must give under 2.5 V.")
