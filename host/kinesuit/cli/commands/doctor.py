import click

from kinesuit import app
from kinesuit.cli.options.source import source_options
from kinesuit.cli.options.values import SECONDS
from kinesuit.sources.choice import SourceChoice


@click.command("doctor")
@click.option("--seconds", type=SECONDS, help="[default: until Ctrl-C; 3 if not on a terminal]")
@source_options
def command(source: SourceChoice, seconds: float | None) -> None:
    """Show each sensor's chip, rate, loss, noise and faults, live."""
    from kinesuit.cli.terminal.doctor_table import watch

    with app.fitting.examine(source) as doctor:
        watch(doctor, seconds)
