"""The mirror in text, for a machine with no display."""

import time
from collections.abc import Iterator
from contextlib import suppress

from rich.console import Console, Group, RenderableType
from rich.live import Live
from rich.progress_bar import ProgressBar
from rich.table import Table
from rich.text import Text

from kinesuit.app import mirror as readout
from kinesuit.coach.hold import PostureRound
from kinesuit.sources.feed import Feed
from kinesuit.sources.source import MotionSource

FRAME_SECONDS = 0.1
LOG_SECONDS = 1.0

_STYLES = {"good": "green", "warning": "yellow", "fault": "bold red", "unknown": "dim"}


def run_in_terminal(source: MotionSource, seconds: float | None) -> None:
    """Until the source ends, `seconds` pass or Ctrl-C. Into a file or pipe, it writes a plain log."""
    console = Console(markup=False, highlight=False, emoji=False)
    feed, rules = Feed(source), PostureRound()
    with suppress(KeyboardInterrupt):
        frames = _frames(feed, rules, seconds, console)
        if console.is_terminal and not console.is_dumb_terminal:
            with Live(console=console, auto_refresh=False) as live:
                for _ in frames:
                    live.update(_dashboard(feed, rules), refresh=True)
        else:
            _log(frames, feed, rules, console)
    console.print(f"Postures held: {rules.completed}")


def _frames(feed: Feed, rules: PostureRound, seconds: float | None, console: Console) -> Iterator[float]:
    """Read and judge the motion, yielding the seconds so far."""
    start, now, before = time.monotonic(), 0.0, 0.0
    while True:
        update = feed.advance(now - before)
        for posture in [] if update.prompt else rules.advance(update.poses):
            console.print(f"Held: {posture.name}", style="green")
            console.bell()
        yield now
        if update.finished or now == seconds:
            return
        time.sleep(FRAME_SECONDS)
        before, now = now, time.monotonic() - start
        if seconds is not None:
            now = min(now, seconds)


def _task(feed: Feed, rules: PostureRound) -> tuple[str, float]:
    """What the wearer should do now, and how far along it is."""
    if feed.update.link_fault:
        return f"No link to the suit: {feed.update.link_fault}", 0.0
    if prompt := feed.update.prompt:
        return f"Calibration: {prompt.problem} {prompt.text}".replace("  ", " "), prompt.progress
    return f"{rules.posture.name}: {rules.posture.instruction}", rules.hold.progress


def _dashboard(feed: Feed, rules: PostureRound) -> RenderableType:
    angles = Table("Joint", box=None)
    for side in ("Left", "Right"):
        angles.add_column(side, justify="right", min_width=5)
    for row in readout.limb_angles(feed.pose):
        angles.add_row(*row)
    sensors = Table("Sensor", "State", box=None)
    for sensor in feed.sensors:
        sensors.add_row(Text(sensor.name), Text(sensor.detail, _STYLES[sensor.level]))
    tables = Table.grid(padding=(0, 4))
    tables.add_row(angles, sensors if feed.sensors else "")
    task, progress = _task(feed, rules)
    title = Text.assemble(("Kinesuit mirror  ", "bold"), (feed.source.label, "yellow"))
    bar = ProgressBar(1, progress, width=40)
    return Group(title, "", tables, "", Text(task, "bold"), bar, "", Text("Ctrl-C ends.", "dim"))


def _log(frames: Iterator[float], feed: Feed, rules: PostureRound, console: Console) -> None:
    """A line for each change of state, and the angles once a second."""
    said: list[str] = []
    next_angles = 0.0
    for now in frames:
        state = [f"Source: {feed.source.label}", _task(feed, rules)[0]]
        state += [f"Sensor {s.name}: {'working' if s.level == 'good' else s.detail}" for s in feed.sensors]
        lines, said = [line for line in state if line not in said], state
        if now >= next_angles and feed.pose.tracked and not feed.update.prompt:
            next_angles = now + LOG_SECONDS
            angles = (
                f"{name.lower()} {left}/{right}" for name, left, right in readout.limb_angles(feed.pose)
            )
            lines.append(f"{feed.pose.time:.1f} s, left/right: {', '.join(angles)}")
        for line in lines:
            console.out(line)
