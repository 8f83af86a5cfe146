"""The cards around a lesson's figures."""

import math
from collections.abc import Sequence
from functools import lru_cache

from kinesuit.coach.lesson import Lesson, Phase
from kinesuit.coach.lesson.judge import Judge, Reading
from kinesuit.coach.lesson.outcome import EXCELLENT, FAIR
from kinesuit.coach.lesson.run import Run, stops_of
from kinesuit.link.segments import Segment
from kinesuit.motion.angles import ANGLES
from kinesuit.motion.mirror import mirror_name
from kinesuit.ui import theme
from kinesuit.ui.theme import Colour
from kinesuit.ui.widgets.hud import CENTRE, RIGHT, Hud
from kinesuit.ui.widgets.layout import Box

WIDTH = 232
CARD_HEIGHT = 250
MODES = ("Calibrate", "Watch", "Perform", "Play back")

_GAUGE_HEIGHT = 45
_GAUGE_TOLERANCES = 3
_LAST_SECONDS = 5


def grade(value: float) -> Colour:
    return theme.GOOD if value >= EXCELLENT else theme.WARNING if value >= FAIR else theme.FAULT


def label(hud: Hud, box: Box, text: str, colour: Colour = theme.DIM_TEXT) -> None:
    hud.text(text.upper(), (box.x + 18, box.y + 24), 14, colour, bold=True, limit=box.width - 36)


def modes(hud: Hud, current: str) -> None:
    """Where the lesson has got to, at the right of the key hints."""
    x = hud.box.width - theme.MARGIN
    for name in reversed(MODES):
        width = hud.text_width(name, theme.SMALL, bold=True) + 26
        pill, lit = Box(x - width, hud.box.height - 45, width, 30), name == current
        hud.panel(pill, theme.ACCENT if lit else theme.PANEL)
        hud.text(
            name, pill.centre, theme.SMALL, theme.INK if lit else theme.DIM_TEXT, align=CENTRE, bold=True
        )
        x = pill.x - 6


def counter(hud: Hud, box: Box, lesson: Lesson) -> None:
    exercise, place, x = lesson.exercise, lesson.place, box.centre[0]
    hud.panel(box)
    label(hud, box, "Repetition")
    number, rest = str(place.repetition), f"/{exercise.repetitions}"
    size = 104 if len(number + rest) < 5 else 76
    left = x - (hud.text_width(number, size, bold=True) + hud.text_width(rest, 44, bold=True)) / 2
    left += hud.text(number, (left, box.y + 92), size, bold=True)
    hud.text(rest, (left + 2, box.y + 92 + (size - 44) * 0.345), 44, theme.DIM_TEXT, bold=True)
    hud.text(f"Set {place.set_number} of {exercise.sets}", (x, box.y + 166), 32, align=CENTRE, bold=True)
    last = lesson.repetitions[-1].score if lesson.repetitions else None
    if last:
        hud.text(
            f"Last form {last.form:.0f}", (x, box.y + 214), 30, grade(last.form), align=CENTRE, bold=True
        )
    else:
        hud.text(exercise.levels[0].name, (x, box.y + 214), 30, theme.DIM_TEXT, align=CENTRE, limit=box.width)


@lru_cache(maxsize=16)
def name_segments(segments: frozenset[Segment]) -> str:
    """Such as "trunk, thighs, left shank"."""
    names = []
    for segment in (s for s in Segment if s in segments):
        paired = mirror_name(segment) != segment and mirror_name(segment) in segments
        names.append(f"{segment.label.partition(' ')[2]}s" if paired else segment.label)
    return ", ".join(dict.fromkeys(names)).replace("foots", "feet")


def judged(hud: Hud, box: Box, judge: Judge) -> None:
    """Which segments are judged, and which of those that the exercise needs have no sensor."""
    missing = frozenset(s for angle in judge.unseen for s in ANGLES[angle].segments) - judge.judged
    seen = name_segments(judge.judged).capitalize() if judge.can_see else "Nothing"
    room = 78 if len(seen) < 56 else 110
    box = box._replace(height=box.height if missing else room + 50)
    hud.panel(box)
    label(hud, box, "Judging")
    words = Box(box.x + 18, box.y + 42, box.width - 30, room)
    used = hud.paragraph(seen, words, 20)
    if missing:
        label(hud, box._replace(y=words.y + used), "No sensor", theme.WARNING)
        below = words.y + used + 42
        words = words._replace(y=below, height=box.bottom - below - 6)
        hud.paragraph(name_segments(missing).capitalize(), words, 20, theme.WARNING)


def milestone(hud: Hud, box: Box, run: Run, phase: Phase) -> None:
    stop, x = run.stop, box.centre[0]
    hud.panel(box)
    label(hud, box, f"Milestone {run.index + 1} of {len(stops_of(run.exercise))}")
    centre = x, box.y + 102
    colour = theme.GOOD if stop.holding or stop.done else theme.ACCENT
    hud.ring(centre, 50, stop.held / stop.hold if stop.hold else float(stop.done), colour)
    if stop.milestone.hold:
        seconds = stop.milestone.hold if phase is Phase.WATCH else max(stop.hold - stop.held, 0)
        hud.text(str(math.ceil(seconds)), centre, 56, align=CENTRE, bold=True)
    size = 32 if hud.text_width(stop.milestone.name, 32, bold=True) < box.width - 16 else theme.BODY
    hud.text(stop.milestone.name, (x, box.y + 186), size, align=CENTRE, bold=True, limit=box.width - 12)
    if phase is Phase.WATCH:
        words = "Watch"
    elif stop.done:
        words = "Good"
    elif stop.holding and stop.milestone.hold:
        words = "Hold it"
    elif stop.moving_on_in <= _LAST_SECONDS:
        words, colour = f"Skipping in {math.ceil(stop.moving_on_in)}", theme.WARNING
    else:
        words = "Follow" if run.moving or stop.holding else "Match it"
    hud.text(words, (x, box.y + 223), 30, colour, align=CENTRE, bold=True)


def interval(hud: Hud, box: Box, lesson: Lesson) -> None:
    """In the milestone's place while the expert stands."""
    titles = {Phase.WATCH: "Listen", Phase.PERFORM: "Again", Phase.PAUSED: "Paused", Phase.REST: "Rest"}
    changing = lesson.phase is Phase.REST and lesson.place.second_side
    title, x = "Other side" if changing else titles.get(lesson.phase, "Get ready"), box.centre[0]
    counting = lesson.countdown and lesson.phase is not Phase.PAUSED
    hud.panel(box)
    hud.text(title, (x, box.y + 50 if counting else box.centre[1]), 40, align=CENTRE, bold=True)
    if counting:
        hud.text(str(lesson.countdown), (x, box.y + 156), 150, theme.ACCENT, align=CENTRE, bold=True)


def gauges(hud: Hud, box: Box, readings: Sequence[Reading]) -> None:
    """Each key angle against its tolerated band. The first are shown, unless a later one is off."""
    room = int((box.height - 12) // _GAUGE_HEIGHT)
    kept = sorted(readings, key=lambda reading: reading.ratio <= 1)[:room]
    if not kept:
        return
    hud.panel(box._replace(height=16 + len(kept) * _GAUGE_HEIGHT))
    for row, reading in enumerate(reading for reading in readings if reading in kept):
        track = Box(box.x + 18, box.y + 38 + row * _GAUGE_HEIGHT, box.width - 36, 6)
        colour = theme.GOOD if reading.ratio <= 1 else theme.WARNING
        degrees = f"{round(math.degrees(reading.wanted + reading.error))}°"
        used = hud.text(degrees, (track.right, track.y - 16), theme.SMALL, colour, align=RIGHT, bold=True)
        name = ANGLES[reading.name].label.capitalize().removesuffix(" to the side")
        hud.text(name, (track.x, track.y - 16), theme.SMALL, limit=track.width - used - 4)
        hud.panel(track, theme.CONTROL)
        hud.panel(track.place(track.width / _GAUGE_TOLERANCES, 6), theme.faded(theme.GOOD, 0.55))
        across = min(max(reading.error / reading.tolerance / _GAUGE_TOLERANCES, -1), 1)
        hud.disc((track.centre[0] + across * track.width / 2, track.centre[1]), 6, colour)


def notice(hud: Hud, within: Box, title: str, detail: str = "", count: int = 0, alarm: bool = False) -> None:
    """A large card over the figures, with any countdown."""
    card = within.place(620 if detail else 300, 96 + 100 * bool(detail) + 120 * bool(count))
    colour = theme.WARNING if alarm else theme.TEXT
    hud.panel(card, theme.PANEL, 24)
    hud.text(title, (card.centre[0], card.y + 50), theme.TITLE, colour, align=CENTRE, bold=True)
    hud.paragraph(detail, Box(card.x + 20, card.y + 92, card.width - 40, 92), theme.HEADING, align=CENTRE)
    if count:
        at = card.centre[0], card.bottom - 70
        hud.text(str(count), at, theme.HUGE, theme.ACCENT, align=CENTRE, bold=True)
