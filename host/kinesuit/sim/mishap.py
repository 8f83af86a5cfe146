"""A trouble that is to befall one of the simulated wearer's sensors. It loads no numpy."""

import math
import re
from collections.abc import Sequence
from typing import NamedTuple, Self

from kinesuit.errors import KinesuitError
from kinesuit.link.segments import Segment

KINDS = (
    *("frozen", "zeros", "dead-gyro", "dead-accelerometer", "dead-magnetometer", "dropout", "knock", "slip"),
    *("uncalibrated", "magnet", "wrong-units", "no-gravity"),
)
FORM = "KIND[:SEGMENT[:FROM[:TO]]]"

_USUAL_START = 15.0
"""Seconds: just after the guided calibration."""


class Mishap(NamedTuple):
    kind: str
    sensor: str = Segment.LEFT_SHANK
    start: float = _USUAL_START
    end: float = math.inf

    @classmethod
    def named(cls, text: str) -> Self:
        """From text in `FORM`."""
        from kinesuit.formats.fields import as_key  # it loads msgspec, which `--help` does without

        match = re.fullmatch(r"([^:]+)(?::([^:]+))?(?::(\d+(?:\.\d*)?))?(?::(\d+(?:\.\d*)?))?", text.strip())
        if not match or (kind := as_key(match[1]).replace("_", "-")) not in KINDS:
            raise KinesuitError(
                f"{text!r:.60} is not a trouble. Give {FORM}, with one of: {', '.join(KINDS)}."
            )
        if (sensor := as_key(match[2] or Segment.LEFT_SHANK)) not in list(Segment):
            raise KinesuitError(f"{match[2]!r:.40} is not a segment. Use {', '.join(Segment)}.")
        start = float(match[3] or (0 if kind == "uncalibrated" else _USUAL_START))
        end = float(match[4] or (start + 0.4 if kind == "dropout" else math.inf))
        if end <= start:
            raise KinesuitError(f"{text} ends before it begins.")
        return cls(kind, sensor, start, end)

    def among(self, worn: Sequence[str]) -> int:
        if self.sensor not in worn:
            raise KinesuitError(f"The simulated wearer has no {self.sensor} sensor to trouble.")
        return worn.index(self.sensor)
