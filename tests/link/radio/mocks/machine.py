"""Refuses what the ports refuse. No chip answers on its buses."""

import errno

from rig import SETUP, note

_PICO = "RP2350" in SETUP["machine"]


class Restart(BaseException):
    pass


def reset():
    note("reset")
    raise Restart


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
