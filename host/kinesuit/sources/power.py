"""What to tell a wearer of their nodes' batteries and load."""

import math
from collections.abc import Iterable

from kinesuit.link.events import Health

LOW_CHARGE = 0.15


def summary(sensors: Iterable[Health]) -> str:
    """The lowest battery and any overload, in a few words. Empty where there is neither."""
    present = [health for health in sensors if health.present]
    charges = [health.battery.charge for health in present if health.battery]
    words = [f"battery {min(charges):.0%}"] if charges else []
    return " · ".join(words + ["overloaded"] * any(health.lowered_rate for health in present))


def brief(health: Health) -> str:
    """The one thing most worth saying beside a sensor's name, if any."""
    charge = health.battery.charge if health.battery else None
    if health.lowered_rate and (charge is None or charge >= LOW_CHARGE):
        return f"slowed to {health.lowered_rate:.0f} Hz"
    return "" if charge is None else f"battery {charge:.0%}"


def needs_notice(health: Health) -> bool:
    low = health.battery is not None and health.battery.charge < LOW_CHARGE
    return health.present and (low or health.lowered_rate > 0)


def shortfall(sensors: Iterable[Health], seconds: float) -> str:
    """A warning if some battery would not last for a lesson of this length, or else an empty string."""
    short = sorted(
        (health.battery.seconds_left, health.sensor.replace("_", " "))
        for health in sensors
        if health.present
        and health.battery
        and health.battery.seconds_left is not None
        and health.battery.seconds_left < seconds
    )
    if not short:
        return ""
    left = f"about {minutes} min" if (minutes := int(short[0][0] / 60)) else "under a minute"
    names = ", ".join(name for _, name in short)
    needed = math.ceil(seconds / 60)
    return f"Charge first: {names}. The battery has {left} left, and this may take {needed} min."
