"""Tables in the terminal."""

from collections.abc import Sequence


def print_table(header: Sequence[str], rows: Sequence[Sequence[str]]) -> None:
    """Without its empty columns. No cell is taken for markup."""
    from rich.console import Console
    from rich.table import Column, Table

    kept = [n for n in range(len(header)) if any(row[n] for row in rows)]
    table = Table(*(Column(header[n], overflow="fold") for n in kept), box=None, pad_edge=False)
    for row in rows:
        table.add_row(*(row[n] for n in kept))
    console = Console(markup=False, highlight=False, emoji=False)
    if not console.is_terminal:
        console.width = 10_000
    console.print(table)
