"""`kinesuit players`"""

import click

from kinesuit.cli.options.clinic import counted, open_player
from kinesuit.cli.terminal.table import print_table


@click.group("players", invoke_without_command=True, short_help="List, add, rename or delete players.")
@click.pass_context
def command(context: click.Context) -> None:
    """The players on this computer. With no command, lists them."""
    if not context.invoked_subcommand:
        context.invoke(list_players)


@command.command("list")
def list_players() -> None:
    """List the players, and say where they are kept."""
    from kinesuit.clinic.store import Store

    store = Store()
    rows = [
        (
            player.name,
            f"{store.attempts.count(player):,}",
            "".join(str(attempt.time.date()) for attempt in store.attempts.of(player, newest=1)) or "never",
            "yes" if store.programmes.current(player) else "no",
        )
        for player in store.players.all()
    ]
    if rows:
        print_table(("Player", "Repetitions", "Last practised", "Programme"), rows)
    else:
        click.echo("There are no players yet. Add one with `kinesuit players add NAME`.")
    click.echo(f"Kept in {store.path}", err=True)


@command.command()
@click.argument("name")
def add(name: str) -> None:
    """Add a player. Put a name with spaces in quotes."""
    from kinesuit.clinic.store import Store

    click.echo(f"Added {Store().players.add(name).name}.")


@command.command()
@click.argument("name")
@click.argument("new_name")
def rename(name: str, new_name: str) -> None:
    """Change a player's name. Their results and files still follow them."""
    store, player = open_player(name)
    click.echo(f"{player.name} is now {store.players.rename(player, new_name).name}.")


@command.command()
@click.argument("name")
@click.option("--yes", is_flag=True, help="Do not ask first.")
def delete(name: str, yes: bool) -> None:
    """Erase a player, with their results, motions, programmes and high scores."""
    store, player = open_player(name)
    if not yes:
        repetitions = counted(store.attempts.count(player), "repetition")
        click.confirm(f"Erase {player.name} and {repetitions}? It cannot be undone.", abort=True)
    store.players.delete(player)
    click.echo(f"Erased {player.name}. Files that you exported, and backups, are as they were.")
