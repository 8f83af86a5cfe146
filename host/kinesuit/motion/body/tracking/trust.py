"""Which sensors are believed, and how one that was not finds its way back.

The firmware says when a sensor's own signal is bad. What it cannot see is judged here, by what anatomy rules
out: a knee is a hinge, and hips cannot stay twisted from both legs while their owner moves about.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from kinesuit.link.events import Health
from kinesuit.link.segments import LIMBS, Segment, Side
from kinesuit.motion.anatomy import INDEX
from kinesuit.motion.body import troubles
from kinesuit.motion.body.parts import ARMS, neighbours, steadiest
from kinesuit.motion.body.tracking import joint_limits
from kinesuit.motion.body.tracking.joint_limits import JointLimits
from kinesuit.motion.body.tracking.loose_joints import LooseJoints
from kinesuit.motion.quaternion import Array

_KNEE_PARTNER = {a: b for side in Side for a, b in (LIMBS[side, "leg"][:2], LIMBS[side, "leg"][1::-1])}
_SETTLING_SECONDS = 3.0
"""For the filter to find its tilt again."""
_LINING_UP_SECONDS = 0.5
_AT_REST = math.radians(15)
_KNEE_PLAY, _JOINT_PLAY, _ARM_PLAY = np.radians([3, 8, 20])
"""A smaller twist than this is likelier the wearer's than the sensor's."""
_REFIT_LOOKS = 80


class Mend(NamedTuple):
    """Radians to turn a segment by: about the vertical, and about its own length."""

    segment: Segment
    turn: float
    roll: float = 0.0


@dataclass
class _Adrift:
    kind: str
    until: float
    across: complex = 0j
    """Its angle is the turn that would line the segment up."""


@dataclass
class _Slipped:
    axes: list[Array] = field(default_factory=list)
    rights: list[Array] = field(default_factory=list)
    """Where its right-hand axis should have pointed at each look."""


class Trust:
    def __init__(self, rest: Array) -> None:
        """`rest` holds the rotation matrices of the posture that calibration began or ended in."""
        self._rest_tilts = np.arccos(rest[:, 2, 2].clip(-1, 1))
        self._broken: dict[Segment, str] = {}
        self._adrift: dict[Segment, _Adrift] = {}
        self._slipped: dict[Segment, _Slipped] = {}
        self._lasting: dict[Segment, str] = {}
        """What only a new calibration mends."""
        self._compass: set[Segment] = set()
        self._limits, self._loose = JointLimits(), LooseJoints()
        self.kinds: dict[Segment, str] = {}
        """Each troubled sensor's worst trouble."""
        self.doubted: frozenset[Segment] = frozenset()

    def note(self, segment: Segment, health: Health, clock: float) -> None:
        (self._compass.add if troubles.has_compass(health) else self._compass.discard)(segment)
        if broken := troubles.worst(*health.faults & troubles.BROKEN):
            self._broken[segment] = broken
        elif self._broken.pop(segment, None):
            self.lose(segment, "restarted", clock)
        elif jolted := troubles.worst(*health.faults & troubles.JOLTED):
            self.lose(segment, jolted, clock)
        self._publish()

    def lose(self, segment: Segment, kind: str, clock: float) -> None:
        """Its heading is no longer known."""
        self._adrift[segment] = _Adrift(kind, clock + _SETTLING_SECONDS)
        self._publish()

    def settled(self, heard: frozenset[Segment], clock: float) -> frozenset[Segment]:
        """The sensors that lack only their heading."""
        waiting = (segment for segment, state in self._adrift.items() if clock >= state.until)
        return heard.intersection(waiting).difference(self._broken)

    def vouch(self, segment: Segment) -> None:
        """It has been lined up some other way."""
        self._adrift.pop(segment, None)
        self._publish()

    def look(self, axes: Array, heard: frozenset[Segment], clock: float, seconds: float) -> list[Mend]:
        """At every segment's rotation matrix, this long after the last look."""
        believed = heard - self.doubted
        for segment, kind in self._limits.look(axes, believed, seconds):
            if kind == "slipped":
                self._slipped[segment] = _Slipped()
            else:
                self._lasting[segment] = kind
        working = heard - self._broken.keys()
        self._loose.look(axes, working.difference(self._adrift, self._slipped), seconds)
        mends = [*self._line_up(axes, working, believed, clock, seconds)]
        mends += self._refit(axes, working - self._adrift.keys(), believed)
        self._publish()
        return mends

    def _publish(self) -> None:
        adrift = {segment: state.kind for segment, state in self._adrift.items()}
        slipped = dict.fromkeys([*self._slipped, *self._loose.slipped], "slipped")
        sources = self._broken, adrift, slipped, self._lasting
        self.kinds = {
            segment: troubles.worst(*(source.get(segment, "") for source in sources))
            for segment in set().union(*sources)
        }
        self.doubted = frozenset(s for s, kind in self.kinds.items() if not troubles.KINDS[kind].believed)

    def _line_up(
        self,
        axes: Array,
        working: frozenset[Segment],
        believed: frozenset[Segment],
        clock: float,
        seconds: float,
    ) -> Iterator[Mend]:
        """A knee shows a lost heading in any posture. Other joints are taken to be untwisted at rest."""
        settled = self.settled(working, clock)
        if not settled:
            return
        rights = axes[:, 0, 0] + 1j * axes[:, 1, 0]
        tilts = np.arccos(axes[:, 2, 2].clip(-1, 1))
        resting = np.minimum(tilts, np.abs(tilts - self._rest_tilts)) < _AT_REST
        for segment in sorted(settled):
            state, index, partner = self._adrift[segment], INDEX[segment], _KNEE_PARTNER.get(segment)
            if partner and partner in believed:
                guides, play = [INDEX[partner]], _KNEE_PLAY
            elif segment in self._compass or (not believed and segment == steadiest(settled)):
                del self._adrift[segment]
                continue
            else:
                guides = [
                    INDEX[s] for s in _joined_to(segment, believed) if resting[INDEX[s]] and resting[index]
                ]
                play = _ARM_PLAY if segment in ARMS else _JOINT_PLAY
            if guides:
                state.across += seconds * rights[guides].mean() * rights[index].conjugate()
            if abs(state.across) >= _LINING_UP_SECONDS:
                del self._adrift[segment]
                turn = float(np.angle(state.across))
                yield Mend(segment, turn * turn**2 / (turn**2 + play**2))

    def _refit(
        self, axes: Array, working: frozenset[Segment], believed: frozenset[Segment]
    ) -> Iterator[Mend]:
        """A strap that has turned round its limb is allowed for, once bending has shown by how much."""
        for segment in sorted(working & self._slipped.keys()):
            state, partner = self._slipped[segment], _KNEE_PARTNER.get(segment)
            guides = [partner] if partner else joint_limits.THIGHS
            # Where neither end of a knee is believed, all that can be seen is the strap being put back.
            alone = not believed.issuperset(guides)
            if not working.issuperset(guides):
                continue
            right = axes[[INDEX[guide] for guide in guides], :, 0].mean(0)
            state.axes = [*state.axes[-_REFIT_LOOKS:], axes[INDEX[segment]]]
            state.rights = [*state.rights[-_REFIT_LOOKS:], right]
            if joint_limits.back_in_place(np.array(state.axes), np.array(state.rights)):
                del self._slipped[segment]
            elif not alone and (fit := joint_limits.slip(np.array(state.axes), np.array(state.rights))):
                del self._slipped[segment]
                self._lasting.setdefault(segment, "refitted")
                yield Mend(segment, *fit)


def _joined_to(segment: Segment, believed: frozenset[Segment]) -> list[Segment]:
    """The believed segment above it, or else those below it. Arms serve only where there is nothing else."""
    tree = neighbours(believed | {segment})
    joined = (
        [tree[segment]] if segment in tree else [child for child, above in tree.items() if above == segment]
    )
    return [other for other in joined if other not in ARMS] or joined
