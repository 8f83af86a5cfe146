"""Turns one device's frames into events, with names for numbers and seconds for ticks."""

import functools
import math
from dataclasses import replace
from enum import IntEnum

from kinesuit.link.events import Event, Health, Landing, Orientations, RawSample, Takeoff
from kinesuit.link.wire import messages, unknown_chips
from kinesuit.link.wire.battery import battery_of
from kinesuit.link.wire.clock import DeviceClock
from kinesuit.link.wire.framing import Frame, unpack_orientations
from kinesuit.link.wire.messages import Condition, Message

_FAULTS = Condition(2 * Condition.FIELD_UNFIT - Condition.GYRO_CLIPPED)
"""Those two, and every flag between them."""


@functools.cache
def name_of(kind: type[IntEnum], value: int) -> str:
    """A wire value's name. Newer firmware may send values that this release does not know."""
    return next((member.name.lower() for member in kind if member == value), "unknown")


class Interpreter:
    def __init__(self) -> None:
        self.clock = DeviceClock()
        self.names = [f"sensor_{number}" for number in range(256)]
        """By sensor number."""
        self.numbers: dict[str, int] = {}
        """The sensor that last went by each name in a Health."""
        self._unsupported: dict[int, messages.UnknownChip] = {}
        self._status = messages.Status(0, 0, 0)

    def interpret(self, frame: Frame) -> list[Event]:
        ordered = frame.messages
        self.clock.advance(frame.time_us, messages.Restarted in map(type, ordered))
        if len(ordered) > 1:
            # Health goes first, since it names the sensors that the rest of the frame speaks of.
            ordered = sorted(ordered, key=lambda message: type(message) is not messages.Health)
        return [event for message in ordered if (event := self._event(message, frame.time_us))]

    def _event(self, message: Message, now_us: int) -> Event | None:
        names, seconds = self.names, self.clock.seconds
        match message:
            case messages.Orientations():
                return Orientations(seconds(now_us), {names[n]: q for n, q in unpack_orientations(message)})
            case messages.Health():
                return self._health(message, seconds(now_us))
            case messages.Status():
                self._status = message
            case messages.Restarted():
                self._status = messages.Status(0, 0, 0)
            case messages.UnknownChip(sensor):
                self._unsupported[sensor], self.numbers[names[sensor]] = message, sensor
                return self._naming_chip(sensor, Health(seconds(now_us), names[sensor], present=False))
            case messages.Takeoff(sensor, takeoff_us, detected_us):
                return Takeoff(seconds(takeoff_us), names[sensor], seconds(detected_us))
            case messages.Landing(sensor, takeoff_us, landing_us, height):
                known = height if 0 <= height < math.inf else None
                return Landing(seconds(landing_us), names[sensor], seconds(takeoff_us), known)
            case messages.Sample(sensor, has_field, time_us, gyro, accel, field):
                if math.isfinite(sum(gyro + accel)):
                    sound_field = field if has_field and math.isfinite(sum(field)) else None
                    return RawSample(seconds(time_us), names[sensor], gyro, accel, sound_field)
        return None

    def _health(self, message: messages.Health, time: float) -> Health:
        segment = name_of(messages.Segment, message.segment)
        self.names[message.sensor] = f"sensor_{message.sensor}" if segment in ("none", "unknown") else segment
        self.numbers[self.names[message.sensor]] = message.sensor
        condition = Condition(message.condition)
        if Condition.PRESENT in condition:
            self._unsupported.pop(message.sensor, None)
        health = Health(
            time,
            self.names[message.sensor],
            chip=name_of(messages.Chip, message.chip),
            present=Condition.PRESENT in condition,
            rate=float(message.rate_hz),
            lost_samples=message.lost_samples,
            magnetometer=Condition.MAGNETOMETER in condition,
            at_rest=Condition.AT_REST in condition,
            faults=frozenset(str(fault.name).lower() for fault in condition & _FAULTS),
            battery=battery_of(self._status),
            lowered_rate=float(self._status.lowered_rate_hz),
        )
        return self._naming_chip(message.sensor, health)

    def _naming_chip(self, sensor: int, health: Health) -> Health:
        chip = self._unsupported.get(sensor)
        if not (chip and chip.address):
            return health
        return replace(health, chip=unknown_chips.short_name(chip), unsupported=unknown_chips.describe(chip))
