from collections.abc import Iterator

import click

from kinesuit.cli.options.source import source_options
from kinesuit.link.events import Event
from kinesuit.link.link import Link
from kinesuit.sources.choice import SourceChoice

_DEFAULT_PORTS = {"osc": 9000, "vmc": 39539}


@click.command("stream")
@click.option(
    "--format", "format_", type=click.Choice(["json", "osc", "vmc"], False), default="json", show_default=True
)
@click.option(
    "--what",
    type=click.Choice(["sensors", "body"], False),
    help="Each sensor's own orientation, or the calibrated body.  [default: sensors; for VMC, body]",
)
@click.option("--to", metavar="HOST:PORT", help="[default: 127.0.0.1:9000 for OSC, 127.0.0.1:39539 for VMC]")
@click.option("--seconds", type=click.FloatRange(0, min_open=True), help="Stop after this long.")
@source_options
def command(
    source: SourceChoice, format_: str, what: str | None, to: str | None, seconds: float | None
) -> None:
    """Send motion to other programs as JSON lines, OSC or VMC."""
    import json

    from kinesuit.cli.terminal.following import follow_body, follow_sensors
    from kinesuit.motion.pose import Pose
    from kinesuit.relay.osc import OscSender, osc_messages
    from kinesuit.relay.records import to_record
    from kinesuit.relay.vmc import vmc_messages

    if format_ == "vmc" and what == "sensors":
        raise click.UsageError("VMC carries a body. For sensors, use --format osc.")
    if format_ == "json" and to:
        raise click.UsageError("JSON lines go to standard output. --to is for --format osc or vmc.")
    sender = None if format_ == "json" else OscSender(*_address(to or "", _DEFAULT_PORTS[format_]))
    source = source.never_simulated_unasked()
    body = what == "body" or format_ == "vmc" or (what is None and not source.has_sensors)
    with source.open() if body else source.open_link() as opened:
        if isinstance(opened, Link):
            items: Iterator[Event | Pose] = follow_sensors(opened, source.label, seconds)
        else:
            items = follow_body(opened, seconds)
        for item in items:
            if not sender:
                if record := to_record(item):
                    click.echo(json.dumps(record, separators=(",", ":")))
            elif format_ == "osc":
                sender.send(osc_messages(item))
            elif isinstance(item, Pose):
                sender.send(vmc_messages(item))


def _address(text: str, default_port: int) -> tuple[str, int]:
    from urllib.parse import urlsplit

    try:
        parts = urlsplit(f"//:{text}" if text.isdecimal() else f"//{text}")
        return parts.hostname or "127.0.0.1", parts.port or default_port
    except ValueError as error:
        raise click.BadParameter(
            f"give a host and port, such as 127.0.0.1:{default_port}", param_hint="--to"
        ) from error
