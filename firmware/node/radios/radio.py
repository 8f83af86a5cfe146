"""What carries datagrams. It may lose, repeat or reorder them, and anybody may send them."""

EVERYONE = b"\xff" * 6
"""The peer to call, before the host has been found."""


class Radio:
    def send(self, peer: bytes, datagram: bytes | bytearray) -> None:
        """Never waits or fails: a datagram that cannot be sent is lost."""
        raise NotImplementedError

    def receive(self) -> "tuple[bytes, bytes | bytearray] | None":
        """The next peer and datagram. The next call may overwrite the datagram."""
        raise NotImplementedError

    def maintain(self, now_us: int) -> None:
        """Called often, to keep a network joined."""
