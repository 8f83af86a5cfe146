"""How `kinesuit setup` speaks in a terminal."""

import click

_BAR_WIDTH = 20


class TerminalNarrator:
    def __init__(self) -> None:
        self._bar = ""

    def keep_going(self) -> None:
        """Ctrl-C needs no help."""

    def say(self, text: str) -> None:
        click.echo("\n" * bool(self._bar) + text)
        self._bar = ""

    def wait_until_ready(self, instruction: str) -> None:
        self.say(f"\n{instruction}")
        click.prompt("Press Enter when ready", default="", show_default=False, prompt_suffix=". ")

    def show_progress(self, share: float, note: str) -> None:
        bar = f"[{'#' * round(share * _BAR_WIDTH):{_BAR_WIDTH}}] {note}"
        if bar != self._bar:
            click.echo(f"\r{bar:{len(self._bar)}}", nl=False)
        self._bar = bar
