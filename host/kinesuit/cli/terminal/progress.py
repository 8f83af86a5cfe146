"""Progress bars for long work. They show only on a terminal."""

import dataclasses
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from rich.console import Console
from rich.progress import Progress

from kinesuit.link.events import RawSample
from kinesuit.link.recording import Feed, Recording


@contextmanager
def feed_with_progress(recording: Recording, title: str) -> Iterator[Feed]:
    console = Console(stderr=True)
    with Progress(console=console, transient=True, disable=not console.is_terminal) as progress:
        task = progress.add_task(title.replace("[", r"\["), total=len(recording))

        def counted() -> Iterator[Sequence[RawSample]]:
            done = 0
            for number, instant in enumerate(recording.instants()):
                done += len(instant)
                if number % 200 == 0:
                    progress.update(task, completed=done)
                yield instant

        yield dataclasses.replace(recording.feed(), instants=counted())
