"""The `kinesuit` command."""

import importlib
import io
import pkgutil
import sys

import click

from kinesuit.cli import commands
from kinesuit.errors import KinesuitError, explain


class _MenuByDefault(click.Group):
    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        if not args or (args[0].startswith("--") and args[0] not in ("--help", "--version")):
            args = ["menu", *args]
        return super().parse_args(ctx, args)


@click.group(cls=_MenuByDefault, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="kinesuit")
def kinesuit() -> None:
    """An open motion suit and its games. With no command, it opens the menu."""


for module in pkgutil.iter_modules(commands.__path__):
    kinesuit.add_command(importlib.import_module(f"{commands.__name__}.{module.name}").command)


def main() -> None:
    # Piped on Windows, the output's code page may lack the letters of a player's name.
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")
    try:
        kinesuit()
    except (KinesuitError, OSError) as error:
        sys.exit(f"Error: {explain(error)}")
