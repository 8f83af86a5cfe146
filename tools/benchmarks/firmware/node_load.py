"""The share of a 240 MHz ESP32's time that two sensors at 100 reports a second take over Wi-Fi. Modelled.

The files that `kinesuit flash` makes run in a 32-bit, single-precision MicroPython with the board's heap.
They read modelled ICM-45686s, one of which looks for jumps, and the real host decrypts what they send.
`harness.esp32` has the assumptions. Above 1, the node lowers its rate: `as_it_runs` has what it then sends.
"""

from typing import Any

from harness import esp32
from harness.esp32.emulator import interpreter
from harness.esp32.scenes import measure_bridge, measure_node, measure_pace, swinging
from kinesuit.flash.node_files import compile_node
from kinesuit.sim.chips.bus import I2cBus
from kinesuit.sim.chips.icm45686 import Icm45686

_CLOCK_ERRORS = (0.01, -0.01)


def _bus(sensors: int) -> I2cBus:
    return I2cBus(Icm45686(swinging, pin, _CLOCK_ERRORS[pin], 0.3 * pin) for pin in range(sensors))


def measure() -> dict[str, Any]:
    interpreter()
    files = compile_node("armv7emsp")
    one, two = (
        measure_node(files, _bus(count), range(count))
        | {"as_it_runs": measure_pace(files, _bus(count), range(count))}
        for count in (1, 2)
    )
    return {
        "value": two["load"],
        "unit": "of the processor's time",
        "target": 0.7,
        "modelled": True,
        "two_sensors": two,
        "one_sensor": one,
        "bridge": measure_bridge(files),
        "assumed": {
            "cycles_an_instruction": esp32.CYCLES_AN_INSTRUCTION,
            "heap_bytes": esp32.HEAP_BYTES,
            "call_us": {request.name.lower(): us for request, us in esp32.CALL_US.items()},
        },
    }
