"""Write docs/commands.md from the commands' own help."""

import inspect
from collections.abc import Iterator
from pathlib import Path

import click

from kinesuit.cli import kinesuit
from kinesuit.cli.options.firmware import firmware_options
from kinesuit.cli.options.screen import screen_options
from kinesuit.cli.options.source import source_options

PAGE = Path(__file__).resolve().parents[1] / "docs" / "commands.md"

_HEAD = """# Commands

<!-- Written by tools/command_reference.py. To change it, change the commands' help. -->

`kinesuit COMMAND --help` prints the same. With no command, `kinesuit` opens the menu.
"""
_Row = tuple[str, str]


def _rows(command: click.Command) -> list[_Row]:
    context = click.Context(command)
    options = (parameter for parameter in command.params if isinstance(parameter, click.Option))
    return [row for option in options if (row := option.get_help_record(context))]


def _shared() -> dict[str, list[_Row]]:
    """The options that several commands take, which are listed once."""
    source, firmware, window = (
        _rows(click.command()(options(lambda: None)))
        for options in (source_options, firmware_options, screen_options)
    )
    return {"source": [row for row in source if row not in firmware], "firmware": firmware, "window": window}


def _table(rows: list[_Row]) -> str:
    cells = [
        [cell.replace("|", r"\|") for cell in (f"`{name}`", " ".join(text.split()))] for name, text in rows
    ]
    return "\n".join(["| Option | Meaning |", "|---|---|", *(f"| {a} | {b} |" for a, b in cells)])


def _describe(command: click.Command, path: list[str], shared: dict[str, list[_Row]]) -> Iterator[str]:
    usage = [piece for piece in command.collect_usage_pieces(click.Context(command)) if piece != "[OPTIONS]"]
    yield f"{'#' * (len(path) + 1)} {' '.join(path)}"
    yield f"`{' '.join(['kinesuit', *path, *usage])}`"
    yield inspect.cleandoc(command.help or "")
    rows = _rows(command)
    taken = [name for name, group in shared.items() if set(group) <= set(rows)]
    if own := [row for row in rows if not any(row in shared[name] for name in taken)]:
        yield _table(own)
    if taken:
        yield f"Shared options: {', '.join(f'[{name}](#{name}-options)' for name in taken)}."
    if isinstance(command, click.Group):
        for name, inner in sorted(command.commands.items()):
            yield from _describe(inner, [*path, name], shared)


def reference() -> str:
    shared, commands = _shared(), sorted(kinesuit.commands.items())
    index = "".join(
        f"\n| [{name}](#{name}) | {command.get_short_help_str(100)} |" for name, command in commands
    )
    parts = [_HEAD.rstrip(), f"| Command | Does |\n|---|---|{index}"]
    for name, command in commands:
        parts += _describe(command, [name], shared)
    for name, rows in shared.items():
        parts += [f"## {name.capitalize()} options", _table(rows)]
    return "\n\n".join(parts) + "\n"


if __name__ == "__main__":
    PAGE.write_text(reference(), encoding="utf-8", newline="\n")
