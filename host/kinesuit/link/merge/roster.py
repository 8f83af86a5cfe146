"""Gives every sensor on every device a name of its own."""

import itertools
from collections.abc import Hashable
from dataclasses import dataclass, replace

from kinesuit.link.events import Health

Place = tuple[Hashable, int]
"""A device, and a sensor's number on it."""


@dataclass
class _Sensor:
    spare_name: str
    health: Health
    """As its device last sent it, under the device's own name for it."""
    name: str = ""
    silent: bool = False

    @property
    def present(self) -> bool:
        return self.health.present and not self.silent


class Roster:
    """A segment that two sensors claim goes to one that is present, and otherwise stays where it is.

    Each method returns the Health that tells of the change. A name that is given up is reported absent.
    """

    def __init__(self) -> None:
        self.places: dict[str, Place] = {}
        """By name. Replaced whenever a name may have changed."""
        self._sensors: dict[Place, _Sensor] = {}

    def names(self, device: Hashable) -> dict[int, str]:
        """By each sensor's number on the device."""
        return {number: name for name, (owner, number) in self.places.items() if owner == device}

    def note(self, place: Place, health: Health) -> list[Health]:
        sensor = self._sensors.get(place)
        if sensor is None:
            taken = {other.spare_name for other in self._sensors.values()}
            names = (f"sensor_{number}" for number in itertools.chain([place[1]], itertools.count()))
            sensor = self._sensors[place] = _Sensor(next(n for n in names if n not in taken), health)
        sensor.health, sensor.silent = health, False
        return self._report([sensor], health.time)

    def set_silent(self, device: Hashable, silent: bool, time: float) -> list[Health]:
        changed = [s for (owner, _), s in self._sensors.items() if owner == device and s.silent != silent]
        for sensor in changed:
            sensor.silent = silent
        return self._report(changed, time) if changed else []

    def _report(self, changed: list[_Sensor], time: float) -> list[Health]:
        names: dict[str, _Sensor] = {}
        for sensor in sorted(
            self._sensors.values(), key=lambda s: (not s.present, s.name != s.health.sensor)
        ):
            claim = sensor.health.sensor
            names[sensor.spare_name if claim.startswith("sensor_") or claim in names else claim] = sensor
        given_up, news = [], []
        for name, sensor in names.items():
            if sensor.name and sensor.name != name:
                given_up.append(replace(sensor.health, time=time, sensor=sensor.name, present=False))
            if sensor.name != name or any(sensor is other for other in changed):
                sensor.name = name
                rate = sensor.health.rate if sensor.present else 0.0
                news.append(replace(sensor.health, time=time, sensor=name, present=sensor.present, rate=rate))
        self.places = {sensor.name: place for place, sensor in self._sensors.items()}
        return given_up + news
