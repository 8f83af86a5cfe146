"""What a node's voltage says of its one lithium-polymer cell. It is an estimate, good to a tenth or so."""

from itertools import pairwise

from kinesuit.link.events import Battery
from kinesuit.link.wire import messages

_CHARGES = ((3400, 0), (3600, 0.07), (3700, 0.2), (3750, 0.35), (3800, 0.5), (3950, 0.75), (4150, 1))
"""A typical cell's mV under a light load. Below the first, a board's regulator no longer gives 3.3 V."""
_DRAW_MA = 150
"""A board at full speed, with its radio always on, and two sensors."""


def battery_of(status: messages.Status) -> Battery | None:
    if not status.battery_mv:
        return None
    charge = sum(
        (more - less) * min(max((status.battery_mv - low) / (high - low), 0), 1)
        for (low, less), (high, more) in pairwise(_CHARGES)
    )
    seconds = 3600 * charge * status.battery_mah / _DRAW_MA if status.battery_mah else None
    return Battery(status.battery_mv / 1000, round(charge, 3), seconds)
