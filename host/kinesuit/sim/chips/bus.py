"""An I2C bus that takes the time that its bits take, and TI's TCA9548A switch."""

from collections.abc import Iterable, Iterator
from enum import IntEnum

from kinesuit.sim.chips.chip import BusDevice

_TIMEOUT = 1000  # before a controller gives up on a jammed bus
_CLEARING_TIME = 110  # nine clock pulses and a stop, at 100 kHz


class BusOutcome(IntEnum):
    OK = 0
    NO_ANSWER = 1
    STUCK = 2


class Tca9548a(BusDevice):
    """One register, with a bit for each channel that is joined to the bus."""

    address = 0x70

    def __init__(self) -> None:
        self.channels: list[list[BusDevice]] = [[] for _ in range(8)]
        self.open_channels = 0

    def write(self, now: float, data: bytes) -> bool:
        self.open_channels = data[-1]
        return True

    def read(self, size: int) -> bytes:
        return bytes([self.open_channels] * size)


class I2cBus:
    def __init__(self, devices: Iterable[BusDevice] = (), hertz: float = 400_000) -> None:
        self.devices = list(devices)
        self._bit_time = 1e6 / hertz

    def transfer(self, now: float, address: int, out: bytes, in_size: int) -> tuple[BusOutcome, bytes, float]:
        """Write, and then read after a repeated start. The last of the results is the time taken."""
        joined = list(_joined(self.devices))
        if any(device.holds_sda for device in joined):
            return BusOutcome.STUCK, b"", _TIMEOUT
        # A byte is nine bits with its acknowledgement. A start, a repeated start and a stop are one each.
        bits = 1 + 9 * (1 + len(out)) + (10 if in_size else 0)
        answering = [d for d in joined if d.address == address and d.write(now + bits * self._bit_time, out)]
        if not answering:
            return BusOutcome.NO_ANSWER, b"", 11 * self._bit_time
        data = answering[0].read(in_size)
        for device in answering[1:]:  # any of them can pull the line low
            data = bytes(map(int.__and__, data, device.read(in_size)))
        return BusOutcome.OK, data, (bits + 9 * in_size + 1) * self._bit_time

    def clear(self) -> float:
        """Returns the time taken."""
        for device in _joined(self.devices):
            device.holds_sda = False
        return _CLEARING_TIME


def _joined(devices: list[BusDevice]) -> Iterator[BusDevice]:
    for device in devices:
        if device.plugged:
            yield device
            if isinstance(device, Tca9548a):
                for number, channel in enumerate(device.channels):
                    if device.open_channels >> number & 1:
                        yield from _joined(channel)
