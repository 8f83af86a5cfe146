"""Adding and changing a take's milestones and sounds."""

from dataclasses import replace
from functools import partial
from pathlib import Path

from kinesuit.coach.exercise import Milestone
from kinesuit.coach.exercise.sounds import SOUND_SUFFIXES
from kinesuit.coach.exercise.table import LONGEST_DESCRIPTION, LONGEST_HOLD, LONGEST_NAME
from kinesuit.errors import KinesuitError
from kinesuit.studio import lessons
from kinesuit.studio.document import Document
from kinesuit.studio.take import Mark, Sound
from kinesuit.ui.screens.studio.browser import Browser
from kinesuit.ui.screens.studio.dialogs import Entry, Form
from kinesuit.ui.screens.studio.workshop import Workshop


class Marking:
    def __init__(self, workshop: Workshop) -> None:
        self._workshop, self._desk = workshop, workshop.desk
        self._folder: Path | None = None

    def add_milestone(self) -> None:
        document = self._document
        document.add(lessons.milestone_at(document.take, document.stage, self._now))

    def suggest(self) -> None:
        document, transport = self._document, self._document.transport

        def add(found: list[Milestone]) -> None:
            if found:
                document.add(*found)
            self._desk.say(f"Added {len(found)} where the body pauses or turns back.")

        search = partial(lessons.suggested, document.take, transport.first, transport.last)
        self._desk.work("Finding milestones", search, add)

    def add_sound(self) -> None:
        document, time = self._document, self._now
        document.transport.playing = False

        def chosen(path: Path) -> None:
            def add(seconds: float) -> None:
                self._folder = path.parent
                name = " ".join("".join(filter(str.isprintable, path.stem)).split())[:LONGEST_NAME]
                document.add(Sound(time, name or "Sound", path, seconds))

            self._desk.work(f"Reading {path.name}", partial(self._workshop.speaker.load, path), add)

        folder = self._folder or (document.path.parent if document.path else Path.cwd())
        self._desk.ask(Browser("Add a sound at the playhead", folder, SOUND_SUFFIXES, chosen, saving=False))

    def edit(self) -> None:
        if not (mark := self._document.selected):
            return
        entries = [Entry("Name", mark.name, LONGEST_NAME), Entry("At second", f"{mark.time:.3f}")]
        if isinstance(mark, Milestone):
            entries += [Entry("Instruction", mark.description, LONGEST_DESCRIPTION)]
            entries += [Entry("Hold, seconds", f"{mark.hold:g}")]
        title = "Milestone" if isinstance(mark, Milestone) else "Sound"
        self._desk.ask(Form(title, entries, "Done", partial(self._change, mark)))

    def remove(self) -> None:
        if mark := self._document.selected:
            self._document.remove(mark)

    def select(self, mark: Mark) -> None:
        self._document.selected = mark
        self._document.transport.seek(mark.time)

    def skip(self, direction: int) -> None:
        """To the next or the previous mark, end of the range, or end of the take."""
        document, transport = self._document, self._document.transport
        stops = [0.0, *transport.span, transport.duration, *(mark.time for mark in document.take.marks)]
        # While it plays, the stop just passed would be reached again and again.
        slack = 0.5 if transport.playing and direction < 0 else transport.frame_time / 2
        beyond = [stop for stop in stops if (stop - transport.time) * direction > slack]
        time = min(beyond, key=lambda stop: stop * direction, default=transport.duration * (direction > 0))
        transport.seek(time)
        document.selected = next((mark for mark in document.take.marks if mark.time == time), None)

    @property
    def _document(self) -> Document:
        return self._workshop.document

    @property
    def _now(self) -> float:
        if self._document.empty:
            raise KinesuitError("There is no take yet. Record one, or open a BVH file.")
        return self._document.transport.frame * self._document.transport.frame_time

    def _change(self, mark: Mark, name: str, at: str, description: str = "", hold: str = "") -> None:
        duration = self._document.transport.duration
        if not name or (isinstance(mark, Milestone) and not description):
            raise KinesuitError(
                "The name cannot be empty." if not name else "The instruction cannot be empty."
            )
        earliest = -mark.duration if isinstance(mark, Sound) else 0
        time = min(_seconds(at, "The time", earliest, duration + 0.0005), duration)
        changed = replace(mark, name=name, time=time)
        if isinstance(changed, Milestone):
            seconds = _seconds(hold or "0", "The hold", 0, LONGEST_HOLD)
            changed = replace(changed, description=description, hold=seconds)
        self._document.change(mark, changed)


def _seconds(text: str, what: str, least: float, most: float) -> float:
    try:
        if least <= (value := float(text.removesuffix("s").replace(",", "."))) <= most:
            return value
    except ValueError:
        pass
    raise KinesuitError(f"{what} must be a number of seconds from {least:.6g} to {round(most, 2):g}.")
