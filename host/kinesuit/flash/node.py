"""Copies the node's firmware and its configuration to a board that runs MicroPython."""

import json
import re
import sys
from collections.abc import Callable

from kinesuit.errors import KinesuitError
from kinesuit.flash.boards import TITLES, boards_behind, how_to_install_micropython
from kinesuit.flash.node_files import ENTRY, compile_node
from kinesuit.flash.prompt import BoardPrompt, NoPromptError, open_prompt
from kinesuit.flash.tools import require
from kinesuit.link.ports import Port
from kinesuit.link.radio.node_config import CONFIG_NAME
from kinesuit.link.wire.messages import Board
from kinesuit.observer import NOBODY, Observer

OLDEST_MICROPYTHON = (1, 27)  # before it, setting the rate of ESP-NOW fails

_KEPT_ENTRY = "main_before_kinesuit.py"
# What follows the chip's name is its package or its memory, as in ESP32-PICO-D4 and ESP32-S3-FN8.
_CHIPS = {
    "ESP32($|D2WD|UNICORE|PICO)": Board.ESP32,
    "ESP32S3": Board.ESP32S3,
    "RP2350$": Board.PICO2W,
}
# As MicroPython numbers them and mpy-cross names them. The first is a desktop's.
_ARCHITECTURES = {2: "x64", 7: "armv7emsp", 10: "xtensawin", 11: "rv32imc"}
# An ESP32's radio takes its second ADC.
_BATTERY_PINS = {Board.ESP32: range(32, 40), Board.ESP32S3: range(1, 11), Board.PICO2W: range(26, 29)}


def flash_node(
    port: Port,
    expected: Board | None,
    configure: Callable[[bytes], tuple[str, bytes]],
    say: Callable[[str], None],
    observer: Observer = NOBODY,
) -> tuple[Board, str]:
    """Returns what the board proved to be, and its radio, having restarted it.

    `configure` takes the configuration that the board has, if any, and gives the radio and the new one.
    """
    require("mpy-cross")
    say(f"Looking for MicroPython on {port.name}.")
    try:
        with open_prompt(port.name) as prompt:
            board, files = _examine(prompt, port)
            if expected not in (None, board):
                raise KinesuitError(f"The board on {port.name} is a {TITLES[board]}, so --board is wrong.")
            radio, config = configure(prompt.read(CONFIG_NAME))
            if board == Board.PICO2W and radio in ("espnow", "bridge"):
                raise KinesuitError("A Pico 2 W has no ESP-NOW. Use --radio wifi, or an ESP32.")
            _check_battery_pin(board, config)
            say(f"Copying the firmware to the {TITLES[board]}.")
            _put_entry_aside(prompt, say)
            prompt.replace(CONFIG_NAME, config)
            # The entry goes last, so a board that is cut off midway stops at its prompt for another try.
            with observer.progress("", len(files)) as advance:
                for path in [*sorted(files.keys() - {ENTRY}), ENTRY]:
                    prompt.write(path, files[path])
                    advance()
            prompt.reset()
            return board, radio
    except NoPromptError as error:
        ways = [
            how_to_install_micropython(b, port.name)
            for b in ([expected] if expected else boards_behind(port))
        ]
        intro = f"{error} If it has MicroPython, press its reset button and flash again. If not:"
        raise KinesuitError("\n".join([intro, *ways])) from None


def _examine(prompt: BoardPrompt, port: Port) -> tuple[Board, dict[str, bytes]]:
    """What it is, and the firmware compiled for it."""
    name, version, machine, mpy = prompt.evaluate(
        "(sys.implementation.name, tuple(sys.implementation.version[:3]), os.uname().machine,"
        " getattr(sys.implementation, '_mpy', 0))"
    )
    chip = machine.split()[-1].replace("-", "")
    if not (board := next((board for pattern, board in _CHIPS.items() if re.match(pattern, chip)), None)):
        raise KinesuitError(f"A node is an ESP32, ESP32-S3 or Pico 2 W, and {port.name} is {machine!r}.")
    dotted = ".".join(map(str, version))
    if name != "micropython" or version < OLDEST_MICROPYTHON:
        raise KinesuitError(
            f"The board has {name} {dotted}, and needs MicroPython {OLDEST_MICROPYTHON[0]}."
            f"{OLDEST_MICROPYTHON[1]} or later.\n{how_to_install_micropython(board, port.name)}"
        )
    if not (architecture := _ARCHITECTURES.get(mpy >> 10 & 15)):
        advice = how_to_install_micropython(board, port.name)
        raise KinesuitError(f"This build of MicroPython cannot load machine code.\n{advice}")
    files = compile_node(architecture)
    # A module's header has the format's version and then, if it holds machine code, its sub-version.
    headers = [contents for path, contents in files.items() if path != ENTRY and contents[2]]
    if any((header[1], header[2] & 3) != (mpy & 255, mpy >> 8 & 3) for header in headers):
        raise KinesuitError(
            f"MicroPython {dotted} needs its own compiler. "
            f'Run: "{sys.executable}" -m pip install "mpy-cross=={version[0]}.{version[1]}.*"'
        )
    return board, files


def _check_battery_pin(board: Board, config: bytes) -> None:
    wiring, usable = json.loads(config), _BATTERY_PINS[board]
    if not (battery := wiring.get("battery")):
        return
    if battery[0] not in usable:
        raise KinesuitError(
            f"The {TITLES[board]} measures a battery only on pins {usable[0]} to {usable[-1]}."
        )
    if any(battery[0] in pair for pair in wiring["pins"] or ([(8, 9)] if board == Board.ESP32S3 else [])):
        raise KinesuitError(f"Pin {battery[0]} cannot be both the battery's and a sensor's.")


def _put_entry_aside(prompt: BoardPrompt, say: Callable[[str], None]) -> None:
    if not prompt.exists(ENTRY):
        return
    if prompt.evaluate(f"b'boards.startup' in open({ENTRY!r}, 'rb').read(256)"):
        prompt.remove(ENTRY)
    else:
        prompt.remove(_KEPT_ENTRY)
        prompt.evaluate(f"os.rename({ENTRY!r}, {_KEPT_ENTRY!r})")
        say(f"The board's own {ENTRY} is kept as {_KEPT_ENTRY}.")
