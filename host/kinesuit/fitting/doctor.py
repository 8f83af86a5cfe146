"""What the doctor shows, in words, for a terminal or a window to lay out."""

import math
import time
from contextlib import suppress
from dataclasses import dataclass

from kinesuit.errors import KinesuitError
from kinesuit.fitting.checkup import Checkup
from kinesuit.link.events import Battery, Health
from kinesuit.link.link import Link
from kinesuit.link.wire import messages
from kinesuit.link.wire.interpreter import name_of

REFRESH_SECONDS = 0.25
HEADINGS = ("Sensor", "Chip", "Rate", "Lost", "Gyro noise", "Accel noise", "Faults")
NO_FAULT = "none"


@dataclass(frozen=True)
class Diagnosis:
    rows: list[tuple[str, ...]]
    """One for each sensor, under HEADINGS."""
    facts: list[str]
    """Of the link and each board."""
    advice: list[str]


class Doctor:
    def __init__(self, link: Link, label: str) -> None:
        self.link, self.label = link, label
        self._checkup = Checkup()

    def look(self) -> Diagnosis:
        """Call it every REFRESH_SECONDS."""
        link, checkup = self.link, self._checkup
        checkup.add(link.events())
        checkup.count_losses(time.monotonic(), link.bad_frames + link.lost_frames)
        sensors = [health for _, health in sorted(link.sensors().items())]
        worst_first = sorted(sensors, key=lambda health: (health.present, not health.faults))
        advice = [f"{health.sensor} {remedy}." for health in worst_first for remedy in checkup.advice(health)]
        if not sensors:
            advice.append("No sensor is found. Check power, and that SDA and SCL are not swapped.")
        advice += link.refusals
        if checkup.losing_frames:
            advice.append("Check the cable; on a radio, move closer or try `--rate 50`.")
        state = link.fault or ("losing frames" if checkup.losing_frames else "sound")
        facts = [f"Link: {state}; {link.bad_frames} frames damaged, {link.lost_frames} lost.", *_boards(link)]
        cells = [(health.sensor, health.battery) for health in sensors if health.present]
        if charges := [f"{name} {_charge(cell)}" for name, cell in cells if cell]:
            facts.append(f"Battery: {', '.join(charges)}.")
        return Diagnosis([self._row(health) for health in sensors], facts, advice)

    def _row(self, health: Health) -> tuple[str, ...]:
        if noise := self._checkup.noise(health):
            noises = f"{math.degrees(noise[0]):.2f} °/s", f"{noise[1]:.3f} m/s²"
        else:
            # Only boards send the samples that noise is measured on.
            noises = "moving" if health.present and self.link.devices() else "", ""
        faults = (
            sorted(health.faults) if health.present else ["no driver" if health.unsupported else "absent"]
        )
        return (
            health.sensor,
            health.chip + " + mag" * health.magnetometer,
            f"{health.rate:.0f} Hz",
            str(health.lost_samples),
            *noises,
            ", ".join(faults).replace("_", " ") or NO_FAULT,
        )


def _charge(battery: Battery) -> str:
    """A phone does not give its voltage."""
    return f"{battery.charge:.0%}" + f" ({battery.volts:.2f} V)" * bool(battery.volts)


def _boards(link: Link) -> list[str]:
    lines = []
    for device in link.devices():
        with suppress(KinesuitError):  # not every source answers
            if not device.fault:
                device.send([messages.Hello(0)])  # its answer serves the next refresh
            identity, counters = device.reply(messages.Identity), device.reply(messages.Counters)
            lines.append(
                f"Board: {name_of(messages.Board, identity.board)} on {device.transport.name}, "
                f"firmware revision {identity.revision}; {counters.bus_faults} stuck buses cleared."
            )
    return lines
