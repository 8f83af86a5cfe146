"""A socket to listen on, or the reason that there can be none."""

import errno
import socket

from kinesuit.errors import KinesuitError


def listen(address: tuple[str, int], whom: str, if_taken: str, otherwise: str) -> socket.socket:
    """`if_taken` and `otherwise` tell the user what to do."""
    listening = socket.socket(socket.AF_INET, socket.SOCK_DGRAM)
    try:
        listening.bind(address)
    except OSError as error:
        listening.close()
        remedy = if_taken if error.errno == errno.EADDRINUSE else otherwise
        raise KinesuitError(
            f"Cannot listen for {whom} at {address[0]}:{address[1]}: {error.strerror}. {remedy}"
        ) from error
    return listening
