"""What the studio keeps outside a take's own files."""

import tempfile
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path

from kinesuit.app.drafts import Draft
from kinesuit.coach.exercise import Kind, library
from kinesuit.errors import KinesuitError, explain
from kinesuit.motion.bvh import GrowingBvh
from kinesuit.motion.skeleton import Clip
from kinesuit.studio import lessons, take_file
from kinesuit.studio.document import Document
from kinesuit.studio.live import Live
from kinesuit.studio.stage import Staging
from kinesuit.studio.take import MarkedTake, Sound


def has_exercise(name: str) -> bool:
    return bool(name) and (library.user_folder() / f"{library.id_for(name)}.toml").exists()


def save_exercise(document: Document, name: str, kind: Kind, replacing: bool) -> Path:
    """Of the range that plays."""
    exercise = lessons.exercise(document.take, document.playhead.first, document.playhead.last, name, kind)
    return library.save(exercise, replace=replacing)


class Keeper:
    """Mirrors whatever is unsaved in drafts, a recording in progress too. It writes on its own thread."""

    def __init__(self, document: Document) -> None:
        self._writer = ThreadPoolExecutor(1)
        self._writing: Future[object] | None = None
        self._problem = self._told = ""
        self._document, self._draft = document, Draft()
        self._asked: MarkedTake | None = None
        """The take that the draft was last to hold."""
        self._written: tuple[Draft, Clip] | None = None
        self._recording: _Recording | None = None

    def follow(self, document: Document, live: Live) -> str:
        """Call this at each frame. Returns a problem, once."""
        draft = None
        if document.path and document.path.name == self._draft.path.name:  # the user has made it their own
            self._submit(self._draft.close)
            self._draft = Draft()
        if self._recording and self._recording.recorder is not live.recorder:
            self._submit(self._recording.close)
            draft, self._recording = self._recording.draft, None
        if document is not self._document:
            self.adopt(document, draft or Draft())
        elif draft:
            self._submit(draft.close)
        if live.recorder:
            self._recording = recording = self._recording or _Recording(live.recorder)
            if clip := live.settled():
                self._submit(lambda: recording.append(clip))
        take = document.take if document.unsaved else None
        if take is not self._asked and (not self._writing or self._writing.done()):
            self._asked = take
            self._submit(partial(self._write, self._draft, take))
        news = self._problem if self._problem != self._told else ""
        self._told = news or self._told
        return news

    def adopt(self, document: Document, draft: Draft) -> None:
        """The document before it has been saved, or given up by the user."""
        self._submit(self._draft.delete)
        self._document, self._draft, self._asked, self._told = document, draft, None, ""

    def close(self, document: Document, live: Live) -> Path | None:
        """Returns where an unsaved take is kept."""
        self.follow(document, live)
        self._writer.shutdown()
        if not document.unsaved:
            with suppress(OSError):
                self._draft.delete()
            return None
        try:
            self._write(self._draft, document.take)
        except (KinesuitError, OSError):
            path = Path(tempfile.mkdtemp(prefix="kinesuit-")) / self._draft.path.name
            take_file.write(path, _with_sounds_present(document.take))
            return path
        finally:
            self._draft.close()
        return self._draft.path

    def _submit(self, work: Callable[[], object]) -> None:
        def attempt() -> None:
            try:
                work()
            except (KinesuitError, OSError) as error:
                self._problem = f"A crash would lose this take, so save it soon. {explain(error)}"

        self._writing = self._writer.submit(attempt)

    def _write(self, draft: Draft, take: MarkedTake | None) -> None:
        if not take:
            self._written = None
            draft.clear()
            return
        marks_only = self._written == (draft, take.clip) and draft.path.exists()
        take_file.write(draft.claim(), _with_sounds_present(take), marks_only=marks_only, keep_earlier=False)
        self._written = draft, take.clip


class _Recording:
    def __init__(self, recorder: object) -> None:
        self.recorder, self.draft = recorder, Draft()
        self._file: GrowingBvh | None = None
        self._failed = False

    def append(self, clip: Clip) -> None:
        if self._failed:  # frames that came after a failure would follow a hole
            return
        self._failed = True
        self._file = self._file or GrowingBvh(self.draft.claim())
        self._file.append(clip)
        self._failed = False

    def close(self) -> None:
        if self._file:
            self._file.close()


def recover(draft: Draft) -> Document:
    """As a take that is still unsaved."""
    try:
        take = take_file.read(draft.claim())
    except KinesuitError:
        draft.close()
        raise
    return Document(take, Staging.fit(take.clip))


def _with_sounds_present(take: MarkedTake) -> MarkedTake:
    return replace(take, marks=tuple(m for m in take.marks if not isinstance(m, Sound) or m.path.is_file()))
