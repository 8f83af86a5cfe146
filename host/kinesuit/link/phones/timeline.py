"""Puts the samples of several phones on one clock, and in order. It changes no reading."""

import heapq
import math
from dataclasses import dataclass
from typing import Annotated

from msgspec import Meta, Struct

from kinesuit.link.events import RawSample
from kinesuit.link.segments import Segment

PATIENCE = 0.5
"""Seconds that the others wait for a phone that has gone quiet."""
MOST_SAMPLES = 100

_LEAST_STEP = 0.004
_FASTEST_SLEW, _CLOCK_DRIFT = 0.01, 0.0003
_LOST_PLACE_SECONDS = 2.0

_Stamp = Annotated[float, Meta(ge=0, le=1e10)]
_Rate = Annotated[float, Meta(ge=-5000, le=5000)]
_Force = Annotated[float, Meta(ge=-400, le=400)]


class Batch(Struct):
    phone: Annotated[str, Meta(max_length=40)]
    segment: Segment
    samples: Annotated[
        list[tuple[_Stamp, _Rate, _Rate, _Rate, _Force, _Force, _Force]], Meta(max_length=MOST_SAMPLES)
    ]
    """Seconds on the phone's clock, °/s, and m/s² with gravity reading upwards."""


@dataclass
class _Phone:
    id: str
    heard: float
    offset: float
    quickest: float
    stamp: float = -math.inf


class PhoneTimeline:
    def __init__(self) -> None:
        self.time = 0.0
        """All that came before this has been given out."""
        self.dropped = 0
        self._phones: dict[Segment, _Phone] = {}
        self._waiting: list[RawSample] = []

    def sending(self, now: float) -> list[Segment]:
        return [segment for segment, phone in self._phones.items() if now - phone.heard < PATIENCE]

    def add(self, batch: Batch, now: float) -> bool:
        """False if another phone is sending from that segment."""
        phone = self._phones.get(batch.segment)
        if phone and phone.id != batch.phone and batch.segment in self.sending(now):
            return False
        if not batch.samples:
            return True
        offset = now - batch.samples[-1][0]
        if not phone or phone.id != batch.phone or abs(offset - phone.offset) > _LOST_PLACE_SECONDS:
            phone = self._phones[batch.segment] = _Phone(batch.phone, now, offset, offset)
        # The quickest delivery tells the true offset. Reaching it slowly keeps the steps true.
        passed, phone.heard = min(now - phone.heard, 0.1), now
        phone.quickest = min(offset, phone.quickest + _CLOCK_DRIFT * passed)
        phone.offset = max(phone.quickest, phone.offset - _FASTEST_SLEW * passed)
        for stamp, *rates, ax, ay, az in batch.samples:
            time = stamp + phone.offset
            if stamp - phone.stamp < _LEAST_STEP or not self.time < time <= now + _LOST_PLACE_SECONDS:
                self.dropped += 1
                continue
            phone.stamp = stamp
            x, y, z = map(math.radians, rates)
            heapq.heappush(self._waiting, RawSample(time, batch.segment.value, (x, y, z), (ax, ay, az), None))
        return True

    def take(self, now: float) -> list[RawSample]:
        """The samples up to the moment that every sending phone has reached."""
        phones = [self._phones[segment] for segment in self.sending(now)]
        reached = min((phone.stamp + phone.offset for phone in phones), default=-math.inf)
        self.time = max(self.time, reached, now - PATIENCE)
        taken = []
        while self._waiting and self._waiting[0].time <= self.time:
            taken.append(heapq.heappop(self._waiting))
        return taken
