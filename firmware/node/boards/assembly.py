"""Puts a real board together from its config.json."""

import sys

from boards.config import Config, load_config
from boards.microcontroller import Microcontroller
from core import messages

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from core.node import Node
    from drivers.bus import Bus
    from radios.bridge import Bridge
    from radios.radio import Radio

_RESERVE_BYTES = 2048  # for storing, and for loading a module
_THRIFT = 8  # a sensor that is plugged in is then found within 1.3 s

# SDA and SCL.
_USUAL_PINS = {messages.BOARD_ESP32: (21, 22), messages.BOARD_ESP32S3: (8, 9), messages.BOARD_PICO2W: (4, 5)}


def assemble(board: Microcontroller, feed_watchdog: "Callable[[], None]") -> "Node | Bridge":
    del sys.modules[__name__]  # it is needed only once, and its memory is wanted
    config = load_config()
    # Imports are late so that each role takes only its own share of the memory. The radio goes first,
    # since an ESP32's Python heap grows into the memory that the radio needs.
    if config.radio == "bridge":
        from radios.bridge import Bridge

        return Bridge(board, board.console, _open_radio(config))
    board.reserve_bytes = _RESERVE_BYTES
    if config.radio != "usb":
        from radios.line import Line

        board.line = Line(_open_radio(config), config.key, board.serial_number)
    if config.battery:
        from boards.battery import Battery

        board.cell = Battery(board.kind, *config.battery)
    feed_watchdog()
    from boards.i2c import I2cBus
    from core.node import Node
    from drivers.sensor_array import SensorArray

    pins = config.pins or [_USUAL_PINS[board.kind]]
    # Each of a Pico's pins belongs to one controller. An ESP32 routes any pin to either.
    pico = board.kind == messages.BOARD_PICO2W
    units = [sda >> 1 & 1 if pico else index for index, (sda, _) in enumerate(pins)]
    if len(set(units)) < len(units):
        raise ValueError("both pairs of pins belong to one I2C controller")
    buses: list[Bus] = [I2cBus(unit, *pair) for unit, pair in zip(units, pins)]
    return Node(board, SensorArray(board, buses, _THRIFT))


def _open_radio(config: Config) -> "Radio":
    if config.radio == "wifi":
        from radios.wifi import Wifi

        return Wifi(config.network, config.password, config.host, config.port)
    from radios.esp_now import EspNow

    return EspNow(config.radio == "bridge")
