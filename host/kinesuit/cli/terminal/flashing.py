"""How `kinesuit flash` speaks in a terminal."""

import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager

import click
from rich.console import Console
from rich.text import Text


class FlashTerminal:
    def __init__(self, verbose: bool) -> None:
        self._verbose, self._console = verbose, Console(markup=False, highlight=False, soft_wrap=True)

    def say(self, text: str) -> None:
        self._console.print(text, emoji=False)

    def can_ask(self) -> bool:
        return sys.stdin.isatty()

    def ask(
        self, question: str, default: str | None = None, *, secret: bool = False, choices: Sequence[str] = ()
    ) -> str:
        kind = click.Choice(choices) if choices else None
        return str(click.prompt(question, default, hide_input=secret, type=kind, show_default=not secret))

    def confirm(self, question: str) -> None:
        click.confirm(question, default=True, abort=True)

    @contextmanager
    def watch_build(self) -> Iterator[Callable[[str], None]]:
        if self._verbose:
            yield click.echo
        else:
            with self._console.status("") as status:
                yield lambda line: status.update(Text(line[: self._console.width - 4], "dim"))
