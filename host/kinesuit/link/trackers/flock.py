"""Any number of trackers as one wearer. It is given datagrams and the time, and has no socket or clock."""

import itertools
import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass

from kinesuit.link.events import Battery, Event, Health, Orientations, Quaternion, Vector
from kinesuit.link.segments import Segment
from kinesuit.link.trackers import packets
from kinesuit.link.trackers.places import SensorId

MOST_TRACKERS, MOST_SENSORS = 32, 64
MOST_DATAGRAMS = 2000
"""From one tracker in a second. A phone may send three kinds at 500 Hz."""
_CALL_SECONDS = 0.25
_SILENT_SECONDS = 1.0
_GONE_SECONDS = 3.0
"""By now a tracker is calling afresh, and owoTrack gives up if it hears anything but a welcome."""
_REORDERING = 256
"""A count that is further than this from the last starts a new order, so one wild count blocks nothing."""

_READINGS = packets.SensorRotation, packets.SensorAcceleration

Address = tuple[str, int]


@dataclass
class _Tracker:
    identity: str
    address: Address
    phone: bool = False
    heard_at: float = -math.inf
    serial: int = 0
    datagrams: int = 0
    battery: Battery | None = None


@dataclass
class _Sensor:
    tracker: _Tracker
    name: str
    working: bool = True
    quaternion: Quaternion | None = None
    acceleration: Vector | None = None
    turned_at: float = -math.inf
    rotations: int = 0
    rate: float = 0.0
    told_present: bool = False

    def present(self, now: float) -> bool:
        """A tracker that is still sends no rotation, so its last one holds. A phone always sends."""
        latest = self.turned_at if self.tracker.phone else self.tracker.heard_at
        return self.working and self.quaternion is not None and now - latest < _SILENT_SECONDS


class Flock:
    def __init__(self, places: Mapping[SensorId, Segment], send: Callable[[bytes, Address], object]) -> None:
        self.dropped = self.lost = 0
        self._places, self._send = places, send
        self._trackers: dict[str, _Tracker] = {}
        self._callers: dict[Address, _Tracker] = {}
        self._sensors: dict[SensorId, _Sensor] = {}
        self._news: list[Event] = []
        self._called_at = self._counted_at = 0.0

    def identities(self) -> dict[str, SensorId]:
        """By each sensor's name."""
        return {sensor.name: identity for identity, sensor in self._sensors.items()}

    def acceleration(self, name: str) -> Vector | None:
        return next(
            (s.acceleration for s in self._sensors.values() if s.name == name and s.told_present), None
        )

    def receive(self, data: bytes, address: Address, now: float) -> None:
        if tracker := self._callers.get(address):
            tracker.datagrams += 1
            if tracker.datagrams > MOST_DATAGRAMS:
                self.dropped += 1
                return
        serial, news, damaged = packets.parse(data)
        if news and isinstance(news[0], packets.Handshake):
            self._welcome(news[0], address, now)
        elif not tracker or (damaged and not news) or not self._in_order(tracker, serial):
            self.dropped += 1
        else:
            tracker.heard_at = now
            taken = [self._take(tracker, item, now) for item in news]
            self.dropped += damaged or not all(taken)

    def tick(self, now: float) -> list[Event]:
        """Any news of health, and every sensor's newest rotation, since trackers send no times."""
        if now - self._called_at >= _CALL_SECONDS:
            self._called_at = now
            for address, tracker in self._callers.items():
                if now - tracker.heard_at < _GONE_SECONDS:
                    self._send(packets.HEARTBEAT, address)
                    self._send(packets.PING, address)
        if due := (seconds := now - self._counted_at) >= 1:
            self._counted_at = now
            for tracker in self._trackers.values():
                tracker.datagrams = 0
            for sensor in self._sensors.values():
                sensor.rate, sensor.rotations = round(sensor.rotations / seconds, 1), 0
        self._report(now, due)
        news, self._news = self._news, []
        newest = {s.name: s.quaternion for s in self._sensors.values() if s.quaternion and s.told_present}
        return [*news, Orientations(now, newest)] if newest else news

    def _report(self, now: float, due: bool = False) -> None:
        for sensor in self._sensors.values():
            present, tracker = sensor.present(now), sensor.tracker
            if due or present != sensor.told_present:
                sensor.told_present = present
                chip, rate = "owotrack" if tracker.phone else "slimevr", sensor.rate * present
                self._news.append(Health(now, sensor.name, chip, present, rate, battery=tracker.battery))

    def _welcome(self, handshake: packets.Handshake, address: Address, now: float) -> None:
        identity = handshake.mac or f"{address[0]}:{address[1]}"
        if identity not in self._trackers and not self._make_room(now):
            self.dropped += 1
            return
        tracker = self._trackers.setdefault(identity, _Tracker(identity, address))
        self._callers = {at: other for at, other in self._callers.items() if other is not tracker}
        self._callers[address] = tracker
        tracker.address, tracker.phone, tracker.heard_at, tracker.serial = address, handshake.phone, now, 0
        for sensor in self._sensors.values():
            if sensor.tracker is tracker:
                sensor.working, sensor.quaternion = True, None
        # It may have restarted with another heading, so the body must hear that it was away.
        self._report(now)
        self._send(packets.WELCOME, address)

    def _make_room(self, now: float) -> bool:
        if len(self._trackers) < MOST_TRACKERS:
            return True
        oldest = min(self._trackers.values(), key=lambda tracker: tracker.heard_at)
        if now - oldest.heard_at < _GONE_SECONDS:
            return False
        self._report(now)
        del self._trackers[oldest.identity]
        self._callers = {at: other for at, other in self._callers.items() if other is not oldest}
        self._sensors = {key: sensor for key, sensor in self._sensors.items() if sensor.tracker is not oldest}
        return True

    def _in_order(self, tracker: _Tracker, serial: int) -> bool:
        step = serial - tracker.serial
        if serial and tracker.serial and abs(step) < _REORDERING:
            if step <= 0:
                return False
            self.lost += step - 1
        tracker.serial = serial or tracker.serial
        return True

    def _take(self, tracker: _Tracker, item: packets.TrackerNews, now: float) -> bool:
        if isinstance(item, Battery):
            tracker.battery = item
        elif isinstance(item, packets.FeatureQuery):
            self._send(packets.FEATURES, tracker.address)
        elif isinstance(item, packets.SensorNews):
            return self._take_for_sensor(tracker, item, now)
        return True

    def _take_for_sensor(self, tracker: _Tracker, item: packets.SensorNews, now: float) -> bool:
        identity = tracker.identity, item.sensor
        if isinstance(item, packets.SensorInfo):
            self._send(item.receipt, tracker.address)
        if identity not in self._sensors:
            # Firmware also reports an empty socket for a second sensor, as a sensor that has failed.
            if not (item.working if isinstance(item, packets.SensorInfo) else isinstance(item, _READINGS)):
                return True
            if len(self._sensors) >= MOST_SENSORS:
                return False
            self._sensors[identity] = _Sensor(tracker, self._name_for(identity))
        sensor = self._sensors[identity]
        match item:
            case packets.SensorRotation():
                sensor.quaternion, sensor.turned_at = item.quaternion, now
                sensor.rotations += 1
            case packets.SensorAcceleration():
                sensor.acceleration = item.vector
            case packets.SensorInfo():
                sensor.working = item.working
            case packets.SensorReset():
                sensor.quaternion = None
                self._report(now)
        return True

    def _name_for(self, identity: SensorId) -> str:
        if segment := self._places.get(identity):
            return segment.value
        taken = self.identities()
        return next(name for number in itertools.count() if (name := f"sensor_{number}") not in taken)
