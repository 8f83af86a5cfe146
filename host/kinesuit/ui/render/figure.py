"""How a pose is shown: any `DrawnFigure` can stand in for the built-in mannequin."""

from collections.abc import Collection, Hashable, Mapping
from typing import NamedTuple, Protocol

import numpy as np

from kinesuit.link.segments import STANDARD_SEGMENTS, Segment
from kinesuit.motion import anatomy
from kinesuit.motion.pose import ALL_SEGMENTS, Pose
from kinesuit.motion.quaternion import Array
from kinesuit.ui import theme
from kinesuit.ui.render.scene import Scene
from kinesuit.ui.theme import Colour

_LEADER = {s: anatomy.PARENT.get(s, Segment.TRUNK) for s in Segment if s not in STANDARD_SEGMENTS}
"""The pelvis, hands and feet seldom have sensors. They take the colour of the segment that they follow."""


class Paint(NamedTuple):
    """In the order of `Segment`: (15, 3) colours, and (15,) stripes from 0 to 1."""

    colours: Array
    stripes: Array


class DrawnFigure(Hashable, Protocol):
    def add_to(self, scene: Scene, pose: Pose, paint: Paint) -> None:
        """Add meshes in this pose. The scene gives them light and shadow."""


def paint(
    colour: Colour, tracked: Collection[Segment] = ALL_SEGMENTS, off: Mapping[Segment, float] | None = None
) -> Paint:
    """Untracked segments are grey. Those in `off` are striped, and amber at 0 to red at 1."""
    shown = [segment in tracked or _LEADER.get(segment) in tracked for segment in anatomy.SEGMENTS]
    colours = np.where(np.array(shown)[:, None], colour, theme.UNTRACKED)
    stripes = np.zeros(len(colours))
    for segment, severity in (off or {}).items():
        index, share = anatomy.INDEX[segment], min(max(severity, 0), 1)
        colours[index] = np.array([1 - share, share]) @ (theme.WARNING, theme.FAULT)
        stripes[index] = 0.6 + 0.4 * share
    return Paint(colours, stripes)
