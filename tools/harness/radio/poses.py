"""What the merger made of the simulated nodes, which all spin at one known rate."""

import math

from harness.radio import Air
from harness.radio.node import SPIN
from kinesuit.link.events import Orientations

SETTLED_SECONDS = 1.0


def poses(air: Air) -> list[tuple[float, Orientations]]:
    return [(at, e) for at, e in air.events if isinstance(e, Orientations) and at > SETTLED_SECONDS]


def ages(at: float, pose: Orientations) -> list[float]:
    """How long before it was delivered each of a pose's orientations was true, in ms."""
    headings = (2 * math.atan2(z, w) for w, _, _, z in pose.quaternions.values())
    return [math.remainder(SPIN * at - heading, math.tau) / SPIN * 1000 for heading in headings]
