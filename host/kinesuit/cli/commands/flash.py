import re
from typing import Any

import click

from kinesuit import app
from kinesuit.cli.options.values import one_of
from kinesuit.cli.terminal.observer import TERMINAL
from kinesuit.link.radio import RADIOS

_BOARDS = ("teensy40", "teensy41", "esp32", "esp32s3", "pico2w")


def _pins(text: str) -> tuple[int, int]:
    if not (found := re.fullmatch(r"\s*(\d{1,3})\s*[,;: ]\s*(\d{1,3})\s*", text)):
        raise click.BadParameter("give two GPIO numbers, SDA first, such as 21,22")
    return int(found[1]), int(found[2])


def _battery(text: str) -> tuple[int, int, float]:
    if not (found := re.fullmatch(r"(\d{1,3})[,;: ]+(\d{1,6})(?:[,;: ]+(\d{1,3}(?:\.\d+)?))?", text.strip())):
        raise click.BadParameter("give its GPIO number and its mAh, such as 35,500, and any divider but 2")
    return int(found[1]), int(found[2]), float(found[3] or 2)


@click.command("flash")
@click.option("--port", metavar="PORT", help="[default: the one board that is plugged in]")
@click.option(
    "--board", type=one_of(*_BOARDS), help="Needed for a new Teensy.  [default: what it says it is]"
)
@click.option(
    "--radio",
    type=one_of(*RADIOS),
    help="How a node reaches this computer. A bridge stays on USB and relays espnow nodes.  "
    "[default: as the node has it, or usb]",
)
@click.option("--network", metavar="NAME", help="The 2.4 GHz Wi-Fi network.  [default: asked]")
@click.option("--host", metavar="ADDRESS", help="This computer's IPv4 address on it.  [default: asked]")
@click.option(
    "--pins", type=_pins, multiple=True, metavar="SDA,SCL", help="A node's I2C pins. Repeat for a second bus."
)
@click.option(
    "--battery",
    type=_battery,
    metavar="PIN,MAH[,DIVIDER]",
    help="The pin on which a node measures its cell, the cell's capacity, and the divider's ratio if not 2.",
)
@click.option("--clear", is_flag=True, help="Forget the radio, pins and battery that a node has.")
@click.option("--verbose", is_flag=True, help="Show all that PlatformIO prints.")
def command(port: str | None, board: str | None, verbose: bool, **node: Any) -> None:
    """Put the firmware on a board, and check that it answers.

    A Teensy becomes a hub. An ESP32, ESP32-S3 or Pico 2 W, with MicroPython on it, becomes a node.
    Calibrations and settings stored on the board are kept, and so are a node's radio, pins and battery.

    The Wi-Fi password is asked for, or taken from KINESUIT_WIFI_PASSWORD.
    """
    from kinesuit.cli.terminal.flashing import FlashTerminal

    app.flashing.flash(port, board, app.flashing.NodeOptions(**node), FlashTerminal(verbose), TERMINAL)
