"""An I2C bus, as a board lends it to the drivers."""

import errno


class Bus:
    """Shaped after `machine.I2C`, with 7-bit addresses.

    A transfer that fails raises OSError.
    """

    def writeto(self, address: int, data: bytes | bytearray) -> object:
        raise NotImplementedError

    def readfrom_mem_into(self, address: int, register: int, buffer: bytearray | memoryview) -> None:
        """At most 255 bytes."""
        raise NotImplementedError

    def is_stuck(self, error: OSError) -> bool:
        """Whether that is why a transfer has just failed. Otherwise nothing answered."""
        return bool(error.args[0] == errno.ETIMEDOUT)

    def clear(self) -> None:
        """Clock SCL until the chip that holds SDA low lets go."""
        raise NotImplementedError
