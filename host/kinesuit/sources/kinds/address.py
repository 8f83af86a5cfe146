"""Where a source listens."""

import ipaddress
import re
from contextlib import suppress

from kinesuit.errors import KinesuitError


def address_in(name: str, usual_port: int) -> tuple[str, int]:
    """From `KIND:ADDRESS:PORT`."""
    kind, _, rest = name.lower().replace("localhost", "127.0.0.1").partition(":")
    if match := re.fullmatch(r"(.+):(\d{1,5})", rest):
        with suppress(ValueError):
            if int(match[2]) < 2**16:
                return str(ipaddress.IPv4Address(match[1])), int(match[2])
    raise KinesuitError(
        f"{name!r} needs an IPv4 address and a port, as in {kind}:192.168.1.20:{usual_port}, or neither."
    )
