"""How far apart in time ten radio nodes' orientations are, within one merged pose. All of it is simulated.

The clocks drift by up to ±200 ppm and wrap; a fifth of the datagrams are lost, and some overtake others; one
node reboots halfway. `harness.radio.Weather` has the delays. Every pose from a second after power-on counts.
"""

from functools import partial
from typing import Any

import numpy as np

from harness.radio import Air, Weather
from harness.radio.poses import ages, poses

_SECONDS = 90
_SEEDS = range(3)
_BOOT_SECONDS = 2.0


def _run(weather: Weather) -> dict[str, float]:
    spreads, delays, whole, rejoins = [], [], [], []
    for seed in _SEEDS:
        air = Air(weather, seed)
        air.at(_SECONDS / 2, partial(air.nodes[0].reboot, _BOOT_SECONDS))
        air.run_until(_SECONDS)
        booted = _SECONDS / 2 + _BOOT_SECONDS
        for at, pose in poses(air):
            spreads.append(np.ptp(found := ages(at, pose)))
            delays.append(np.mean(found))
            if not _SECONDS / 2 < at < booted:
                whole.append(len(found) == len(air.nodes))
        rejoins.append(next(at for at, p in poses(air) if at > booted and "trunk" in p.quaternions) - booted)
    return {
        "spread_median": float(np.median(spreads)),
        "spread_p99": float(np.percentile(spreads, 99)),
        "spread_worst": max(spreads),
        "share_within_5_ms": float(np.mean(np.array(spreads) <= 5)),
        "delay_p95": float(np.percentile(delays, 95)),
        "share_with_all_ten": float(np.mean(whole)),
        "slowest_rejoin": 1000 * max(rejoins),
        "poses": len(spreads),
    }


def measure() -> dict[str, Any]:
    lossy = _run(Weather())
    return {
        "value": lossy["spread_p99"],
        "unit": "ms",
        "simulated": True,
        **lossy,
        "crowded_air": _run(Weather(mean_jitter=0.015, held_share=0.2, held_for=(0.01, 0.1))),
    }
