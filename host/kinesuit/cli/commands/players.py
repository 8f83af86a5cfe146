import click

from kinesuit import app
from kinesuit.cli.terminal.table import print_table
from kinesuit.formats.words import counted


@click.group("players", invoke_without_command=True, short_help="List, add, rename or delete players.")
@click.pass_context
def command(context: click.Context) -> None:
    """The players on this computer. With no command, lists them."""
    if not context.invoked_subcommand:
        context.invoke(list_players)


@command.command("list")
def list_players() -> None:
    """List the players, and say where they are kept."""
    rows = [
        (
            one.name,
            f"{one.repetitions:,}",
            str(one.last_practised or "never"),
            "yes" if one.has_programme else "no",
        )
        for one in app.players.everyone()
    ]
    if rows:
        print_table(("Player", "Repetitions", "Last practised", "Programme"), rows)
    else:
        click.echo("There are no players yet. Add one with `kinesuit players add NAME`.")
    click.echo(f"Kept in {app.players.kept_in()}", err=True)


@command.command()
@click.argument("name")
def add(name: str) -> None:
    """Add a player. Put a name with spaces in quotes."""
    click.echo(f"Added {app.players.add(name).name}.")


@command.command()
@click.argument("name")
@click.argument("new_name")
def rename(name: str, new_name: str) -> None:
    """Change a player's name. Their results and files still follow them."""
    account = app.players.named(name)
    click.echo(f"{account.name} is now {account.rename(new_name).name}.")


@command.command()
@click.argument("name")
@click.option("--as", "other", metavar="NAME", help="What to call the other.  [default: as in their file]")
def unmerge(name: str, other: str | None) -> None:
    """Undo the last merge that an import's --as made. What the other's files brought becomes theirs."""
    account = app.players.named(name)
    for one in (account, account.unmerge(other)):
        click.echo(f"{one.name} has {counted(one.repetitions, 'repetition')}.")


@command.command()
@click.argument("name")
@click.option("--yes", is_flag=True, help="Do not ask first.")
def delete(name: str, yes: bool) -> None:
    """Erase a player, with their results, motions, programmes and high scores."""
    account = app.players.named(name)
    if not yes:
        repetitions = counted(account.repetitions, "repetition")
        click.confirm(f"Erase {account.name} and {repetitions}? It cannot be undone.", abort=True)
    account.delete()
    click.echo(f"Erased {account.name}. Files that you exported, and backups, are as they were.")
