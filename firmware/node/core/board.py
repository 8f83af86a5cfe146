"""All that the core asks of the hardware. Nothing here may wait for the host."""

from core import messages


class Board:
    kind = messages.BOARD_UNKNOWN
    serial_number = 0

    def now_us(self) -> int:
        """It wraps at 2³⁰, or at 2³²."""
        raise NotImplementedError

    def read(self) -> bytes:
        """Whatever has arrived, up to a few hundred bytes."""
        raise NotImplementedError

    def write(self, frame: bytes) -> int:
        """Take what can be taken at once of one frame, or of its remainder, and return how much."""
        raise NotImplementedError

    def battery(self) -> tuple[int, int]:
        """Its mV and its capacity in mAh, or zeros. Asked once a second."""
        return 0, 0

    def load(self, slot: int) -> bytes:
        """One of two slots of storage. Empty if it holds nothing."""
        raise NotImplementedError

    def save(self, slot: int, data: bytes) -> bool:
        """A power cut while saving one slot must not harm the other."""
        raise NotImplementedError
