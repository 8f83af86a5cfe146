"""`kinesuit report`"""

from datetime import date
from pathlib import Path

import click

from kinesuit.cli.options import clinic as options


@click.command("report", short_help="Write a player's report, as one printable HTML file.")
@click.argument("name")
@click.option("--out", type=options.NEW_FILE, help="The file to write.  [default: NAME-report.html]")
@click.option("--from", "first", type=options.Day(), help="The first day to cover.")
@click.option("--to", "last", type=options.Day(), help="The last day to cover.")
@click.option("--attempt", type=int, metavar="NO", help="Plot this repetition, not the latest typical one.")
@click.option("--against", type=int, metavar="NO", help="Beside this one, not the first typical one.")
@click.option("--seconds", is_flag=True, help="Plot against the clock, and not matched to the expert.")
@click.option("--simulated", is_flag=True, help="Cover the simulated results, though there are real ones.")
@click.option(
    "--csv",
    "folder",
    type=click.Path(file_okay=False, path_type=Path),
    help="Also write the report's data to this folder, as four CSV files.",
)
@options.semicolons_option
@click.option("--open", "show", is_flag=True, help="Open it in the browser.")
def command(
    name: str,
    out: Path | None,
    first: date | None,
    last: date | None,
    attempt: int | None,
    against: int | None,
    seconds: bool,
    simulated: bool,
    folder: Path | None,
    semicolons: bool,
    show: bool,
) -> None:
    """Report NAME's adherence, progress, joint angles, left against right, and what most needs work.

    `kinesuit history show NAME` gives each repetition's number.
    """
    import webbrowser

    from kinesuit.clinic.report import Choices, Review, write_page, write_tables

    store, player = options.open_player(name)
    review = Review(store, player, Choices(first, last, attempt, against, seconds, simulated))
    path = options.destination(store, player, out, "report.html")
    write_page(review, path)
    kind = "simulated repetition" if review.simulated else "repetition"
    click.echo(
        f"Wrote {path}: {options.counted(len(review.attempts), kind)}, {review.first} to {review.last}"
    )
    if folder:
        click.echo(f"Wrote {', '.join(str(table) for table in write_tables(review, folder, semicolons))}")
    if show:
        webbrowser.open(path.resolve().as_uri())
