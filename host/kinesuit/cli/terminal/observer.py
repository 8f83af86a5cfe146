"""Notices and progress on standard error, and Ctrl-C."""

import signal
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager

import click

from kinesuit.observer import Observer


class TerminalObserver(Observer):
    def tell(self, text: str) -> None:
        click.echo(text, err=True)

    @contextmanager
    def progress(self, title: str, total: int | None = None) -> Iterator[Callable[..., None]]:
        """The bar shows only on a terminal."""
        from rich.console import Console
        from rich.progress import Progress

        console = Console(stderr=True)
        with Progress(console=console, transient=True, disable=not console.is_terminal) as progress:
            task = progress.add_task(title.replace("[", r"\["), total=total)
            yield lambda steps=1: progress.advance(task, steps)

    @contextmanager
    def stoppable(self) -> Iterator[threading.Event]:
        pressed = threading.Event()
        before = signal.signal(signal.SIGINT, lambda *_: pressed.set())
        try:
            yield pressed
        finally:
            signal.signal(signal.SIGINT, before)


TERMINAL = TerminalObserver()
