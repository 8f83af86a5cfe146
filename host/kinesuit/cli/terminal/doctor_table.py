"""The live table of `kinesuit doctor`."""

import math
import time
from contextlib import suppress

from rich.console import Console, Group
from rich.live import Live
from rich.table import Table
from rich.text import Text

from kinesuit.errors import KinesuitError
from kinesuit.fitting.checkup import Checkup
from kinesuit.link.link import Link
from kinesuit.link.wire import messages
from kinesuit.link.wire.interpreter import name_of

_REFRESH_SECONDS = 0.25
_SECONDS_WITHOUT_A_TERMINAL = 3.0


def watch(link: Link, label: str, seconds: float | None) -> None:
    console, checkup = Console(), Checkup()
    end = time.monotonic() + (seconds or (math.inf if console.is_terminal else _SECONDS_WITHOUT_A_TERMINAL))
    with Live(console=console, auto_refresh=False) as live, suppress(KeyboardInterrupt):
        finished = False
        while not finished:
            time.sleep(_REFRESH_SECONDS)
            finished = link.finished or time.monotonic() >= end
            checkup.add(link.events())
            checkup.count_losses(time.monotonic(), link.bad_frames + link.lost_frames)
            live.update(_report(link, label, checkup), refresh=True)
    if not console.is_terminal:  # where Rich leaves the last line open
        console.line()


def _report(link: Link, label: str, checkup: Checkup) -> Group:
    table = Table("Sensor", "Chip", title=Text(label), title_justify="left", box=None, header_style="bold")
    for heading in ("Rate", "Lost", "Gyro noise", "Accel noise"):
        table.add_column(heading, justify="right")
    table.add_column("Faults")
    advice = []
    for name, health in sorted(link.sensors().items()):
        noise = checkup.noise(health)
        faults = (
            sorted(health.faults) if health.present else ["unsupported" if health.unsupported else "absent"]
        )
        table.add_row(
            name,
            health.chip + " + mag" * health.magnetometer,
            f"{health.rate:.0f} Hz",
            str(health.lost_samples),
            *(
                (f"{math.degrees(noise[0]):.2f} °/s", f"{noise[1]:.3f} m/s²")
                if noise
                else ("moving" if health.present else "", "")
            ),
            Text(", ".join(faults).replace("_", " "), "red") if faults else Text("none", "green"),
        )
        advice += [f"{name} {remedy}." for remedy in checkup.advice(health)]
    if not table.rows:
        advice.append("No sensor is found. Check power, and that SDA and SCL are not swapped.")
    if checkup.losing_frames:
        advice.append("Check the cable; on a radio, move closer or try `--rate 50`.")
    state = link.fault or ("losing frames" if checkup.losing_frames else "sound")
    lines = [f"Link: {state}; {link.bad_frames} frames damaged, {link.lost_frames} lost."]
    return Group(table, Text(), *map(Text, lines + _boards(link)), *(Text(line, "yellow") for line in advice))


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
