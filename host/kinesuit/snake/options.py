"""What a player can choose. Importing this is quick."""

from dataclasses import dataclass
from enum import StrEnum


class Steering(StrEnum):
    DESK = "desk"
    """A turned head sets the rate of turn."""
    GAZE = "gaze"
    """The snake goes where the player looks."""


class GameMode(StrEnum):
    WORKOUT = "workout"
    """With hurdles, and apples in the air."""
    PLAIN = "plain"
    """The paper's game."""
    NO_JUMP = "no-jump"
    """A jump does nothing, so there is no reason to try one."""


class Viewpoint(StrEnum):
    THIRD_PERSON = "third-person"
    FIRST_PERSON = "first-person"
    STEREO = "stereo"


LENSES = {
    "cardboard-2015": (39.0, 0.34, 0.55),
    "cardboard-2014": (42.0, 0.441, 0.156),
    "flat": (42.0, 0.0, 0.0),
}
"""Millimetres from lens to screen, then k1 and k2, as in Google's profiles of its two viewers."""
EYE_DISTANCES = range(50, 81)  # mm
SCREEN_WIDTHS = range(90, 201)  # mm


@dataclass
class Options:
    view: Viewpoint = Viewpoint.THIRD_PERSON
    steering: Steering = Steering.DESK
    eye_distance: int = 64
    screen_width: int = 130
    lens: str = "cardboard-2015"
    game: GameMode | None = None
    """With none chosen, it depends on the player."""
    seed: int | None = None
    """With none, every game is different."""
    sound: bool = True
    demonstration: bool = False
    """Play starts at once and again after each loss, and a virtual wearer steers by itself."""

    def choose_view(self, view: Viewpoint) -> None:
        """Putting a viewer on, or taking it off, also brings the steering that suits."""
        if view != self.view and Viewpoint.STEREO in (view, self.view):
            self.steering = Steering.GAZE if view is Viewpoint.STEREO else Steering.DESK
        self.view = view
