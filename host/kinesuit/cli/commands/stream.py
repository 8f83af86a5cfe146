import re
from pathlib import Path
from urllib.parse import urlsplit

import click

from kinesuit import app
from kinesuit.cli.options.source import source_options
from kinesuit.cli.options.values import EXISTING_FILE, SECONDS, one_of
from kinesuit.cli.terminal.keys import on_enter
from kinesuit.sources.choice import SourceChoice

_DEFAULT_PORTS = {"websocket": 8765, "osc": 9000, "vmc": 39539, "vrchat": 9000}
_BODY_ONLY = {"vmc": "VMC", "vrchat": "VRChat's format"}


@click.command("stream", short_help="Send motion to other programs: JSON, WebSocket, OSC, VMC or VRChat.")
@click.option("--format", "format_", type=one_of("json", *_DEFAULT_PORTS), default="json", show_default=True)
@click.option(
    "--what",
    type=one_of("sensors", "body"),
    help="Each sensor's own orientation, or the calibrated body.  "
    "[default: sensors; for VMC and VRChat, body]",
)
@click.option(
    "--to",
    metavar="HOST:PORT",
    help="Where to send, or where the WebSocket listens.  "
    "[default: 127.0.0.1, on 8765 for a WebSocket, 9000 for OSC and VRChat, 39539 for VMC]",
)
@click.option(
    "--allow-origin",
    metavar="SITE",
    multiple=True,
    help="Let this site's pages use the WebSocket, such as http://localhost:8000. Can be repeated.",
)
@click.option("--avatar", type=EXISTING_FILE, help="The VMC receiver's .vrm file, whose proportions to keep.")
@click.option(
    "--recentre-gesture", is_flag=True, help="Recentre when both arms are held overhead for 2 s and lowered."
)
@click.option("--seconds", type=SECONDS, help="Stop after this long.")
@source_options
def command(
    source: SourceChoice,
    format_: str,
    what: str | None,
    to: str | None,
    allow_origin: tuple[str, ...],
    avatar: Path | None,
    recentre_gesture: bool,
    seconds: float | None,
) -> None:
    """Send motion to other programs. While a body is being sent, Enter recentres it."""
    if format_ in _BODY_ONLY and what == "sensors":
        raise click.UsageError(f"{_BODY_ONLY[format_]} carries a body. For sensors, use --format osc.")
    if format_ == "json" and to:
        raise click.UsageError("JSON lines go to standard output. --to is for the other formats.")
    if avatar and format_ != "vmc":
        raise click.UsageError("--avatar is for --format vmc.")
    if allow_origin and format_ != "websocket":
        raise click.UsageError("--allow-origin is for --format websocket.")
    address, origins = _address(to or "", _DEFAULT_PORTS.get(format_, 0)), set(map(_origin, allow_origin))
    what = "body" if format_ in _BODY_ONLY else what
    outflow = app.streaming.Outflow(source.find(), what, seconds, recentre_gesture)
    if recentre_gesture and not outflow.is_body:
        raise click.UsageError("Only a body can be recentred. Add --what body.")
    if outflow.is_body and not outflow.origin.bvh and on_enter(outflow.recentre.set):
        click.echo("Enter recentres.", err=True)
    match format_:
        case "json":
            for line in outflow.json_lines():
                click.echo(line)
        case "websocket":
            outflow.serve(address, origins)
        case "osc":
            outflow.send_osc(address)
        case "vmc":
            outflow.send_vmc(address, avatar)
        case "vrchat":
            outflow.send_vrchat(address)


def _origin(text: str) -> str:
    """A page's address, as a browser names its site. A file's is `null`, which any site can claim too."""
    if not (match := re.fullmatch(r"([a-z][a-z+.-]*)://([^/?#*\s]+)([/?#].*)?", text.strip().lower())):
        raise click.BadParameter("give one site, such as http://localhost:8000", param_hint="--allow-origin")
    usual_port = {"http": ":80", "https": ":443"}.get(match[1], "")
    return f"{match[1]}://{match[2].removesuffix(usual_port)}"


def _address(text: str, default_port: int) -> tuple[str, int]:
    try:
        parts = urlsplit(f"//:{text}" if text.isdecimal() else f"//{text}")
        return parts.hostname or "127.0.0.1", parts.port or default_port
    except ValueError as error:
        raise click.BadParameter(
            f"give a host and port, such as 127.0.0.1:{default_port}", param_hint="--to"
        ) from error
