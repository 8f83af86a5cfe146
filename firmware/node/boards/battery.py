"""One lithium cell, seen through a divider on an ADC pin."""

from machine import ADC, Pin

from core import messages

_PICO_MILLIVOLTS = 3300 / 65535  # for each count
_READINGS = 3  # their median passes over the dip while the radio sends
_SMOOTHING = 0.1  # a second
_LOWEST_MV, _HIGHEST_MV = 2500, 4500  # outside these, no cell is there


class Battery:
    def __init__(self, kind: int, pin: int, capacity: int, divider: float) -> None:
        """`capacity` is in mAh, and `divider` is the cell's voltage over the pin's."""
        self._capacity = capacity
        self._millivolts = 0.0
        if kind == messages.BOARD_PICO2W:
            self._read, self._scale = ADC(Pin(pin)).read_u16, divider * _PICO_MILLIVOLTS
        else:
            adc = ADC(Pin(pin), atten=ADC.ATTN_11DB)  # type: ignore[attr-defined, call-arg, unused-ignore]
            self._read, self._scale = adc.read_uv, divider / 1000  # type: ignore[attr-defined, unused-ignore]

    def measure(self) -> tuple[int, int]:
        reading = sorted([self._read() for _ in range(_READINGS)])[_READINGS // 2] * self._scale
        if not _LOWEST_MV < reading < _HIGHEST_MV:
            self._millivolts = 0.0
            return 0, 0
        before = self._millivolts or reading
        self._millivolts = before + (reading - before) * _SMOOTHING
        return int(self._millivolts), self._capacity
