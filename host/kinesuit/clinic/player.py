"""Who plays."""

from dataclasses import dataclass, field


@dataclass(frozen=True)
class Player:
    id: str
    """It never changes, and it travels with the player's files."""
    name: str = field(compare=False)
