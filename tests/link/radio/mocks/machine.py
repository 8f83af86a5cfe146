"""Refuses what the ports refuse. No chip answers on its buses."""

import errno
import time

from rig import SETUP, note

_PICO = "RP2350" in SETUP["machine"]


class Restart(BaseException):
    pass


def reset():
    note("reset")
    raise Restart


def freq(hertz):
    assert not _PICO
    note("clock", hertz)


class WDT:
    """It cannot interrupt here, so a test's hang calls `bite_if_starved`."""

    timeout = fed = 0

    def __init__(self, *, timeout):
        if _PICO and timeout > 16777:
            raise ValueError("timeout exceeds 16777")
        WDT.timeout = timeout
        mem32[0x400D8000] = 1 << 30
        self.feed()

    def feed(self):
        WDT.fed = time.ticks_ms()


mem32 = {}


def watchdog_seconds():
    """How long the board could now sit at its prompt."""
    return WDT.timeout // 1000 if not _PICO or mem32[0x400D8000] >> 30 else "unlimited"


def bite_if_starved():
    if WDT.timeout and time.ticks_diff(time.ticks_ms(), WDT.fed) > WDT.timeout:
        note("watchdog")
        raise Restart


class ADC:
    """The pin has the millivolts that are in the file `pin.txt`."""

    if not _PICO:
        ATTN_11DB = 3

        def read_uv(self):
            return 1000 * self._millivolts()

    def __init__(self, pin, **options):
        assert options == ({} if _PICO else {"atten": 3})

    def read_u16(self):
        return self._millivolts() * 65535 // 3300

    def _millivolts(self):
        with open("pin.txt") as file:
            return int(file.read())


def unique_id():
    return SETUP["id"].encode()


class Pin:
    OPEN_DRAIN, PULL_UP = 7, 2
    held_for = 0  # the falling edges that a chip waits for before it lets go of SDA

    def __init__(self, number):
        self.number = number

    def init(self, mode, pull, *, value):
        pass

    def value(self, level=None):
        if level == 0 and self.number & 1:
            Pin.held_for = max(Pin.held_for - 1, 0)
        return int(not Pin.held_for)


class I2C:
    def __init__(self, unit, *, sda, scl, freq, timeout):
        if _PICO and (sda.number & 3, scl.number & 3) != (2 * unit, 2 * unit + 1):
            raise ValueError("bad SCL pin")
        note("i2c", unit, sda.number, scl.number)

    def writeto(self, address, data):
        raise OSError(errno.EIO if _PICO else errno.ENODEV)

    def readfrom_mem_into(self, address, register, buffer):
        self.writeto(address, b"")


def UART(unit, *, baudrate, timeout_char):
    note("baud", baudrate)
    raise OSError(1, "ESP_FAIL")  # as the console's UART does, once it has set the speed
