"""Several devices' events as one wearer's, on one clock. It is given the time, and reads no clock itself."""

import math
import statistics
from collections import deque
from collections.abc import Hashable
from dataclasses import replace

from kinesuit.link.events import Event, Health, Landing, Orientations, RawSample, Takeoff
from kinesuit.link.merge.clock_fit import ClockFit
from kinesuit.link.merge.resampler import Resampler
from kinesuit.link.merge.roster import Roster
from kinesuit.link.wire.interpreter import Interpreter

_SILENT_SECONDS = 0.5
_SAME_JUMP_SECONDS = 0.28  # as in the firmware, for the sensors of one device
_USUAL_PERIOD = 0.01


class _Member:
    """One device, from one start of its clock to the next."""

    def __init__(self, interpreter: Interpreter) -> None:
        self.interpreter = interpreter
        self.restarts = interpreter.clock.restarts
        self.fit = ClockFit()
        self.heard_at = self.reported_at = -math.inf
        self.period = _USUAL_PERIOD
        self.names: dict[str, str] = {}
        """The roster's name for each of the device's own."""
        self.named_from: object = None
        self.health_times: dict[int, float] = {}
        self._newest = -math.inf
        self._intervals: deque[float] = deque(maxlen=15)

    def note_report(self, device_time: float, now: float) -> None:
        self.reported_at = now
        if device_time > self._newest:
            self._intervals.append(device_time - self._newest)
            self._newest = device_time
            if len(self._intervals) == self._intervals.maxlen:
                self.period = min(max(statistics.median(self._intervals), 0.001), 0.04)


class _Jumps:
    """The first device to see a take-off announces it, and the first to see it land ends it."""

    def __init__(self) -> None:
        self._takeoff = self._claimed_until = -math.inf
        self._landed = True

    def take_off(self, event: Takeoff) -> list[Event]:
        if event.time <= self._claimed_until:
            return []
        self._takeoff, self._claimed_until, self._landed = event.time, event.time + _SAME_JUMP_SECONDS, False
        return [event]

    def land(self, event: Landing) -> list[Event]:
        events = self.take_off(Takeoff(event.takeoff, event.sensor, event.time))  # in case that was lost
        if self._landed or event.takeoff < self._takeoff - _SAME_JUMP_SECONDS:
            return []
        self._claimed_until, self._landed = max(self._claimed_until, event.time), True
        return [*events, replace(event, takeoff=self._takeoff)]


class Merger:
    def __init__(self) -> None:
        self.roster = Roster()
        self._members: dict[Hashable, _Member] = {}
        self._resampler = Resampler()
        self._jumps = _Jumps()
        self._sample_times: dict[str, float] = {}

    def add(self, device: Hashable, interpreter: Interpreter, events: list[Event], now: float) -> list[Event]:
        """Take what `interpreter` has just made of a device's frames. `device` outlasts reconnections."""
        member = self._members.get(device)
        if (
            not member
            or member.interpreter is not interpreter
            or member.restarts != interpreter.clock.restarts
        ):
            member = self._members[device] = _Member(interpreter)
        for event in events:
            if isinstance(event, Orientations | Health):
                member.fit.observe(event.time, now)
        merged: list[Event] = []
        if now - member.heard_at > _SILENT_SECONDS:
            merged += self._told(self.roster.set_silent(device, False, now))
        member.heard_at = now
        for event in events:
            merged += self._convert(device, member, event, now)
        return merged + self._due(now)

    def tick(self, now: float) -> list[Event]:
        """Call several times a second, so that silence is noticed."""
        merged = self._due(now)
        for device, member in self._members.items():
            if now - member.heard_at > _SILENT_SECONDS:
                merged += self._told(self.roster.set_silent(device, True, now))
        return merged

    def _reporting(self, now: float) -> list[_Member]:
        return [member for member in self._members.values() if now - member.reported_at < _SILENT_SECONDS]

    def _due(self, now: float) -> list[Event]:
        period = min((member.period for member in self._reporting(now)), default=_USUAL_PERIOD)
        return [*self._resampler.take(now, period)]

    def _told(self, news: list[Health]) -> list[Health]:
        for health in news:
            if not health.present:
                self._resampler.forget(health.sensor)
        return news

    def _convert(self, device: Hashable, member: _Member, event: Event, now: float) -> list[Event]:
        numbers, to_host = member.interpreter.numbers, member.fit.to_host
        time = to_host(event.time)
        if member.named_from is not self.roster.places:
            ours = self.roster.names(device)
            member.names = {own: ours[number] for own, number in numbers.items() if number in ours}
            member.named_from = self.roster.places
        names = member.names

        if isinstance(event, Orientations):
            member.note_report(event.time, now)
            named = Orientations(time, {names[s]: q for s, q in event.quaternions.items() if s in names})
            if len(self._reporting(now)) == 1:
                return [named] if named.quaternions and self._resampler.lets_pass(time) else []
            self._resampler.add(named, now)
            return []
        if isinstance(event, Health):
            number, member.named_from = numbers[event.sensor], None
            if event.time < member.health_times.get(number, -math.inf):
                return []
            member.health_times[number] = event.time
            return [*self._told(self.roster.note((device, number), replace(event, time=time)))]
        if not (name := names.get(event.sensor)):
            return []
        if isinstance(event, RawSample):
            if time <= self._sample_times.get(name, -math.inf):
                return []
            self._sample_times[name] = time
            return [event._replace(time=time, sensor=name)]
        if isinstance(event, Takeoff):
            return self._jumps.take_off(Takeoff(time, name, to_host(event.detected)))
        return self._jumps.land(Landing(time, name, to_host(event.takeoff), event.height))
