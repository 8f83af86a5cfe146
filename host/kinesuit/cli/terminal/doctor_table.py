"""The live table of `kinesuit doctor`."""

import math
import time
from contextlib import suppress

from rich.console import Console, Group
from rich.live import Live
from rich.table import Table
from rich.text import Text

from kinesuit.fitting.doctor import HEADINGS, NO_FAULT, REFRESH_SECONDS, Diagnosis, Doctor

_SECONDS_WITHOUT_A_TERMINAL = 3.0


def watch(doctor: Doctor, seconds: float | None) -> None:
    console = Console()
    end = time.monotonic() + (seconds or (math.inf if console.is_terminal else _SECONDS_WITHOUT_A_TERMINAL))
    with Live(console=console, auto_refresh=False) as live, suppress(KeyboardInterrupt):
        finished = False
        while not finished:
            time.sleep(REFRESH_SECONDS)
            finished = doctor.link.finished or time.monotonic() >= end
            live.update(_laid_out(doctor.label, doctor.look()), refresh=True)
    if not console.is_terminal:  # where Rich leaves the last line open
        console.line()


def _laid_out(label: str, diagnosis: Diagnosis) -> Group:
    table = Table(title=Text(label), title_justify="left", box=None, header_style="bold")
    for heading in HEADINGS:
        table.add_column(heading, justify="right" if heading in HEADINGS[2:-1] else "left")
    for *cells, faults in diagnosis.rows:
        table.add_row(*cells, Text(faults, "green" if faults == NO_FAULT else "red"))
    return Group(
        table, Text(), *map(Text, diagnosis.facts), *(Text(line, "yellow") for line in diagnosis.advice)
    )
