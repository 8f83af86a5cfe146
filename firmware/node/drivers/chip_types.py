"""All that differs between chips. Each module in chips/ fills it in for one family, as its `TYPES`.

A setup step is a register, its value, and the milliseconds to wait after it. A start step is a register and
its value at each speed: about 100, 200 and 400 Hz.
"""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from core.fusion.algebra import Vector

    Counts = tuple[int, ...]
    """The accelerometer's three, and then the gyro's."""

SPEEDS = 3
READ_TRIM = 0xFF
"""In place of a register: the trim of the IMU's own magnetometer is now ready to be read."""

RADIANS = 0.017453293  # in a degree
STANDARD_GRAVITY = 9.80665


class MagnetometerType:
    """It measures at 100 Hz. One inside an IMU is read through that, and has no address or setup."""

    address = 0
    identity: tuple[int, int]
    setup: tuple[tuple[int, int], ...]
    """Registers and their values, from any state to measuring."""
    data_register: int
    reading_size: int
    scale: float
    """In µT a count."""

    def decode(self, data: bytearray, scales: "list[float]") -> "Vector | None":
        """µT in the IMU's axes, from `scales` along the chip's own. None without a new, sound reading."""
        raise NotImplementedError


class ImuType:
    chip: int
    address: int
    """With the address pin low."""
    identity: tuple[int, int]
    """A register and its value, as is `witness`."""
    witness: tuple[int, int]
    """One that the setup changes, and a power cut changes back."""
    setup: tuple[tuple[int, int, int], ...]
    """From any state to measuring."""
    start: tuple[tuple[int, int, int, int], ...]
    """Sets the speed and starts the FIFO empty."""
    periods_us: tuple[int, int, int]
    count_register: int
    count_reads = 1
    data_register: int
    sample_size: int
    capacity: int
    """With this many samples waiting, some may have been lost."""
    gyro_scale: float
    """In rad/s a count, as `accel_scale` is in m/s²."""
    accel_scale: float
    magnetometer: MagnetometerType
    """Its own, if the setup has a READ_TRIM."""

    def samples_in(self, count: bytearray) -> int:
        raise NotImplementedError

    def decode(self, data: bytearray, offset: int) -> "Counts | None":
        """None if the bytes are not a sample, which means that the FIFO is out of step."""
        raise NotImplementedError
