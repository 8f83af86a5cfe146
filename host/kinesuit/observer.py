"""How long work keeps in touch with whoever asked for it, be that a terminal, a window or nobody."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager


class Observer:
    """This one is nobody."""

    def tell(self, text: str) -> None:
        """A notice, which is no part of the result."""

    @contextmanager
    def progress(self, title: str, total: int | None = None) -> Iterator[Callable[..., None]]:
        """Yields a function to call as steps are done, with their number if that is not one."""
        yield lambda steps=1: None

    @contextmanager
    def stoppable(self) -> Iterator[threading.Event]:
        """Yields an event that is set when the user wants an orderly end, which keeps what there is."""
        yield threading.Event()


NOBODY = Observer()
