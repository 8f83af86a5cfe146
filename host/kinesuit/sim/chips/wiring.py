"""Wires modelled chips up as a suit is wired, and has them feel what a recording holds."""

import bisect
import random
from collections.abc import Mapping

from kinesuit.link.recording import Recording
from kinesuit.sim.chips.bus import I2cBus, Tca9548a
from kinesuit.sim.chips.chip import Chip, Signal
from kinesuit.sim.chips.magnetometers import Lis2mdl, Qmc6309

_CLOCK_ERROR = 0.02


def signal_of(recording: Recording, sensor: str) -> Signal:
    """Straight lines between the sensor's samples. The first and the last are held beyond the ends."""
    own = recording.where(recording.sensor_indices == recording.sensors.index(sensor))
    times: list[float] = own.times.tolist()
    rows: list[list[float]] = own.readings.tolist()

    def signal(time: float) -> list[float]:
        after = bisect.bisect(times, time, 1, len(times) - 1)
        share = max(0.0, min((time - times[after - 1]) / (times[after] - times[after - 1]), 1.0))
        return [a + (b - a) * share for a, b in zip(rows[after - 1], rows[after], strict=True)]

    return signal


class WiredSuit:
    """IMUs behind a switch on one bus, by sensor number, each with a clock that is up to 2% off."""

    def __init__(
        self,
        sensors: Mapping[int, tuple[type[Chip], Signal]],
        lis2mdl: bool = False,
        seed: int = 0,
        qmc6309: bool = False,
    ) -> None:
        """With `lis2mdl`, each even-numbered sensor has one beside it. With `qmc6309`, all have one."""
        chance = random.Random(seed)
        self.switch = Tca9548a()
        self.bus = I2cBus([self.switch])

        def add(kind: type[Chip], number: int, signal: Signal) -> Chip:
            chip = kind(signal, number % 2, chance.uniform(-_CLOCK_ERROR, _CLOCK_ERROR), chance.random())
            self.switch.channels[number // 2].append(chip)
            return chip

        self.imus = {number: add(kind, number, signal) for number, (kind, signal) in sensors.items()}
        self.magnetometers = {
            number: add(Lis2mdl, number, signal)
            for number, (_, signal) in sensors.items()
            if lis2mdl and number % 2 == 0
        }
        for number, (_, signal) in sensors.items():
            self.imus[number].behind = Qmc6309(signal) if qmc6309 else None
