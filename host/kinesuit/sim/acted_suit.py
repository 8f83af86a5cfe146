"""A virtual suit on a made-up wearer, through the real firmware, live."""

from collections.abc import Callable

from kinesuit.link.firmware import open_firmware
from kinesuit.link.firmware.replay import replay
from kinesuit.link.recording.injection import FedLink
from kinesuit.link.settings import Settings
from kinesuit.motion.body import Body, Calibration, calibrate_recording, guided_movement
from kinesuit.motion.pose import Pose
from kinesuit.motion.sequence import FRAME_TIME
from kinesuit.sim.wearer import Imus, VirtualSuit
from kinesuit.sources.suit import Suit


def virtual_suit() -> VirtualSuit:
    return VirtualSuit(imus=Imus(rate=1 / FRAME_TIME))


def calibration_of(suit: VirtualSuit, pose: str, firmware: str, settings: Settings) -> Calibration:
    """From the guided movement, run through the firmware faster than real time."""
    events = replay(suit.record(guided_movement(pose)), firmware, **{**settings, "raw": True})
    return calibrate_recording(events, pose)


class ActedSuit(Suit):
    simulated = True

    def __init__(
        self, perform: Callable[[float], Pose], firmware: str, settings: Settings, pose: str, calibrated: bool
    ) -> None:
        """If `calibrated`, the wearer has been through the guided movement already."""
        suit, self._still_pose = virtual_suit(), pose
        calibration = calibration_of(suit, pose, firmware, settings) if calibrated else None
        self.link = FedLink(open_firmware(firmware), suit.follow(perform), settings)
        super().__init__(self.link, "Simulated wearer", pose, calibration)

    def calibrate(self) -> None:
        """Unlike a recording, this wearer can follow prompts, even one who arrived calibrated."""
        self._body = Body(self._still_pose)
        self._body.follow(self._health.values())
