"""What calibration asks of the wearer."""

from dataclasses import dataclass

from kinesuit.motion.pose import Pose


@dataclass(frozen=True)
class Prompt:
    """What the wearer must do before their motion can be trusted."""

    text: str
    progress: float = 0.0
    """From 0 to 1."""
    problem: str = ""
    """Why the last try failed."""
    example: Pose | None = None
    """The posture to copy."""
