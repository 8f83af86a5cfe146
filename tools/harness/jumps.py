"""The labelled jump recordings, and how a detector's announcements are scored against them."""

import json
import re
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np

from harness import data
from kinesuit.link.recording import Recording
from kinesuit.link.recording.reader import read_recording

EARLIEST, LATEST = -0.5, 1.0  # s from a take-off, for an announcement to count as that jump's


@dataclass(frozen=True)
class Trial:
    name: str
    vigorous: bool
    hours: float
    takeoffs: list[float]

    @property
    def person(self) -> str:
        return str(re.findall(r"[A-Z]*\d+", self.name)[0])


def read(name: str) -> Recording:
    return read_recording(data(f"jumps/{name}.csv.gz"))


def _labels() -> dict[str, dict[str, Any]]:
    return dict(json.loads(data("jumps/labels.json").read_text()))


def trials() -> list[Trial]:
    return [
        Trial(name, label["group"] == "vigorous", label["seconds"] / 3600, label.get("takeoffs", []))
        for name, label in _labels().items()
        if label["group"] != "height"
    ]


def measured_heights() -> dict[str, float]:
    """Metres, by recording, from a force plate."""
    return {name: label["height"] for name, label in _labels().items() if label["group"] == "height"}


def score(announcements: Iterable[tuple[Trial, list[float]]]) -> dict[str, float]:
    delays, jumps = [], 0
    false, hours = np.zeros(2), np.zeros(2)
    for trial, times in announcements:
        unmatched = list(times)
        for takeoff in trial.takeoffs:
            if near := [time for time in unmatched if EARLIEST <= time - takeoff <= LATEST]:
                delays.append(near[0] - takeoff)
                unmatched.remove(near[0])
        jumps += len(trial.takeoffs)
        false[int(trial.vigorous)] += len(unmatched)
        hours[int(trial.vigorous)] += trial.hours
    everyday, vigorous = (false / hours).round(1).tolist()
    return {
        "found_percent": round(100 * len(delays) / jumps, 1),
        "median_delay_ms": round(1000 * float(np.median(delays))),
        "p95_delay_ms": round(1000 * float(np.percentile(delays, 95))),
        "false_everyday": int(false[0]),
        "hours_everyday": round(hours[0], 2),
        "false_vigorous": int(false[1]),
        "hours_vigorous": round(hours[1], 2),
        "false_an_hour_everyday": everyday,
        "false_an_hour_vigorous": vigorous,
    }
