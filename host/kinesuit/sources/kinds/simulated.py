"""A virtual suit on a made-up wearer, through the real firmware, live."""

from kinesuit.link.firmware import open_firmware
from kinesuit.link.firmware.replay import replay
from kinesuit.link.link import Link
from kinesuit.link.recording.injection import FedLink
from kinesuit.link.segments import Segment
from kinesuit.link.settings import Settings
from kinesuit.motion.ability import Ability, Start
from kinesuit.motion.body import BodyModel, Calibration, calibrate_recording, guided_movement
from kinesuit.sim.mishap import Mishap
from kinesuit.sim.performer import Performer
from kinesuit.sim.roaming import outing
from kinesuit.sim.troubles import troubled
from kinesuit.sim.wearer import VirtualSuit
from kinesuit.sources.choice import SensorOrigin, SourceChoice
from kinesuit.sources.source import Actor, MotionSource, Mover
from kinesuit.sources.suit import Suit


def calibration_of(suit: VirtualSuit, pose: Start, firmware: str, settings: Settings) -> Calibration:
    """From the guided movement, run through the firmware faster than real time."""
    events = replay(suit.record(guided_movement(pose)), firmware, **{**settings, "raw": True})
    return calibrate_recording(events, pose)


class SimulatedWearer(SensorOrigin):
    """With no actor, they tour the mirror's postures. Troubles follow, as in `simulated:knock:head`."""

    simulated = True
    label = "Simulated wearer"

    def open(self, actor: Actor | None = None, ready: bool = False) -> MotionSource:
        choice, suit = self.choice, VirtualSuit()
        actor = actor or self._performer(ready)
        calibration = calibration_of(suit, choice.pose, choice.firmware, choice.settings) if ready else None
        return _ActedSuit(self._wear(suit, actor, {}), actor, calibration, choice)

    def open_link(self, **settings: str | int | None) -> Link:
        return self._wear(VirtualSuit(), self._performer(False), settings)

    def _performer(self, ready: bool) -> Performer:
        return Performer(self.choice.ability(), ready)

    def _open_head(self, head: Mover | None, detector: str) -> Link:
        return self._wear(VirtualSuit([Segment.HEAD]), head or Performer(), {"detector": detector})

    def _wear(self, suit: VirtualSuit, actor: Mover, settings: Settings) -> Link:
        mishaps = [Mishap.named(text) for text in self.name.partition(":")[2].split(",") if text]
        feed = troubled(suit.follow(actor), suit, mishaps)
        return FedLink(open_firmware(self.choice.firmware), feed, {**self.choice.settings, **settings})


class RoamingWearer(SimulatedWearer):
    def _performer(self, ready: bool) -> Performer:
        return Performer(self.choice.ability(), ready, outing())


class _ActedSuit(Suit):
    simulated = True

    def __init__(
        self, link: Link, actor: Actor, calibration: Calibration | None, choice: SourceChoice
    ) -> None:
        super().__init__(
            link, SimulatedWearer.label, choice.ability(), calibration, choice.height, choice.observer
        )
        self._actor, self._height, self._ready = actor, choice.height, calibration is not None

    def calibrate(self) -> None:
        # A lesson asks as it opens, before it has seen whether there is any need.
        if self._health or not self._ready:
            self.adapt(self._body.guide.ability)

    def adapt(self, ability: Ability) -> None:
        """Unlike a recording, this wearer can follow prompts, even one who arrived calibrated."""
        self._actor.calibrate(ability)
        self._body = BodyModel(ability, height=self._height)
        self._body.follow(self._health.values())
