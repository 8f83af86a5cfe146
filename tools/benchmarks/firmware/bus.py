"""Whether ten sensors fit one 400 kHz bus: the hub's real drivers on modelled chips, in simulated time.

Each transfer takes its bits' time and 10 µs more. The chips' clocks are up to 2% off, and every port that can
have a magnetometer has one: a LIS2MDL, or in two more suits a QMC6309 behind every IMU.
`value` is the fewest rounds a second that the bus has time for, of any chip.
"""

from typing import Any

from harness.bus import measure_suit
from kinesuit.sim.chips.icm42688 import Icm42688
from kinesuit.sim.chips.icm45686 import Icm45686
from kinesuit.sim.chips.lsm6 import Lsm6dsr, Lsm6dsv
from kinesuit.sim.chips.mpu import Mpu6050, Mpu9250


def measure() -> dict[str, Any]:
    suits = {
        kind.__name__.lower(): measure_suit(kind, 20)
        for kind in (Icm45686, Icm42688, Lsm6dsv, Lsm6dsr, Mpu6050, Mpu9250)
    }
    for kind in (Icm45686, Lsm6dsr):
        suits[f"{kind.__name__.lower()}_qmc6309"] = measure_suit(kind, 20, qmc6309=True)
    return {"value": 1000 / max(suit["round_ms"] for suit in suits.values()), "unit": "Hz", **suits}
