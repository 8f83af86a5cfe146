"""Real squats through virtual IMUs, the firmware and the body model."""

from dataclasses import dataclass

import numpy as np

from harness.body import KNEES, degrees, follow, rms
from kinesuit.link.firmware.replay import replay
from kinesuit.motion.body import BodyModel, guided_movement
from kinesuit.motion.making.sequence import after_lead_in, glide, join
from kinesuit.motion.pose import Motion
from kinesuit.motion.quaternion import Array
from kinesuit.sim.wearer import Imus, VirtualSuit

_LAGS = np.arange(-0.1, 0.8, 0.0005)


@dataclass(frozen=True)
class Trial:
    times: Array
    """From the start of the squats."""
    knees: Array
    truth: Array

    @property
    def error(self) -> float:
        return rms(self.knees - self.truth)

    @property
    def lag(self) -> float:
        """The delay, in ms, at which the true angles best match ours."""
        misfits = [
            np.var(self.knees - [np.interp(self.times - lag, self.times, knee) for knee in self.truth])
            for lag in _LAGS
        ]
        return round(float(1000 * _LAGS[np.argmin(misfits)]), 1)


def run(squats: Motion, filter_name: str | None, imus: Imus, seed: int, firmware: str = "hub") -> Trial:
    routine = guided_movement()
    if filter_name:
        # Averaging over 0.8 s blurs movements as brisk as the usual wearer's.
        routine = Motion(2 * routine.frame_time, routine.rotations, routine.positions)
    standing = routine.pose_at(0)
    whole = after_lead_in(join([glide(standing, standing, 1), routine]), squats)
    events = replay(VirtualSuit(imus=imus, seed=seed).record(whole), firmware, filter=filter_name)
    times, rotations = follow(BodyModel(), events)
    start = whole.duration - squats.duration
    times, rotations = times[times >= start], rotations[times >= start]
    return Trial(times - start, degrees(rotations, KNEES), degrees(whole.sample(times)[0], KNEES))
