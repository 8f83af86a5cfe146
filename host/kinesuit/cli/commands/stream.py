from urllib.parse import urlsplit

import click

from kinesuit import app
from kinesuit.cli.options.source import source_options
from kinesuit.cli.options.values import SECONDS, one_of
from kinesuit.sources.choice import SourceChoice

_DEFAULT_PORTS = {"osc": 9000, "vmc": 39539}


@click.command("stream")
@click.option("--format", "format_", type=one_of("json", "osc", "vmc"), default="json", show_default=True)
@click.option(
    "--what",
    type=one_of("sensors", "body"),
    help="Each sensor's own orientation, or the calibrated body.  [default: sensors; for VMC, body]",
)
@click.option("--to", metavar="HOST:PORT", help="[default: 127.0.0.1:9000 for OSC, 127.0.0.1:39539 for VMC]")
@click.option("--seconds", type=SECONDS, help="Stop after this long.")
@source_options
def command(
    source: SourceChoice, format_: str, what: str | None, to: str | None, seconds: float | None
) -> None:
    """Send motion to other programs as JSON lines, OSC or VMC."""
    if format_ == "vmc" and what == "sensors":
        raise click.UsageError("VMC carries a body. For sensors, use --format osc.")
    if format_ == "json" and to:
        raise click.UsageError("JSON lines go to standard output. --to is for --format osc or vmc.")
    if format_ == "json":
        for line in app.streaming.json_lines(source.find(), what, seconds):
            click.echo(line)
    else:
        address = _address(to or "", _DEFAULT_PORTS[format_])
        app.streaming.send(source.find(), what, seconds, address, vmc=format_ == "vmc")


def _address(text: str, default_port: int) -> tuple[str, int]:
    try:
        parts = urlsplit(f"//:{text}" if text.isdecimal() else f"//{text}")
        return parts.hostname or "127.0.0.1", parts.port or default_port
    except ValueError as error:
        raise click.BadParameter(
            f"give a host and port, such as 127.0.0.1:{default_port}", param_hint="--to"
        ) from error
