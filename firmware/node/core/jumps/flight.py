"""What one sensor's detector knows of its latest jump."""

TYPE_CHECKING = False
if TYPE_CHECKING:
    Vector = tuple[float, float, float]
    Quaternion = tuple[float, float, float, float]

GRAVITY = 9.81  # m/s²

# A detector's `update` returns a sum of these.
TOOK_OFF = 1
LANDED = 2


class Flight:
    """Times are seconds before the newest sample, so no detector meets the clock's wrap."""

    def __init__(self) -> None:
        self.since_takeoff = 100.0
        self.duration = 0.0  # s, once landed

    def height(self) -> float:
        """Metres."""
        return GRAVITY * self.duration * self.duration / 8
