"""The yoga paper's squat experiment: real squats, through virtual IMUs, the hub firmware and the body model.

The wearer is calibrated live, by following the guided movement. `value` is the default filter's worst
knee error, in degrees RMS, over both clips, three mountings, and with and without a magnetometer.
"""

from dataclasses import dataclass

import numpy as np
from matplotlib.figure import Figure

from benchmarks import PLOTS
from benchmarks._body import KNEES, degrees, follow, real_squats, rms
from kinesuit.formats.files import replacing
from kinesuit.link.firmware.replay import replay
from kinesuit.motion.body import Body, guided_movement
from kinesuit.motion.pose import Motion
from kinesuit.motion.quaternion import Array
from kinesuit.motion.sequence import after_lead_in, glide, join
from kinesuit.sim.wearer import Imus, VirtualSuit

SETUPS = {
    "default filter": (None, Imus()),
    "default filter, no magnetometer": (None, Imus(magnetometer=False)),
    "gyro-free filter at 25 Hz": ("gyro-free", Imus(rate=25)),
}
_SEEDS = range(3)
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
    times, rotations = follow(Body(), events)
    start = whole.duration - squats.duration
    times, rotations = times[times >= start], rotations[times >= start]
    return Trial(times - start, degrees(rotations, KNEES), degrees(whole.sample(times)[0], KNEES))


def measure() -> dict[str, object]:
    clips = real_squats().values()
    trials = {
        name: [run(clip, *setup, seed) for clip in clips for seed in _SEEDS] for name, setup in SETUPS.items()
    }
    _plot({name: runs[0] for name, runs in trials.items()})
    figures = {
        name: {
            "mean_rms_degrees": round(float(np.mean([trial.error for trial in runs])), 2),
            "worst_rms_degrees": max(trial.error for trial in runs),
            "worst_lag_ms": max((trial.lag for trial in runs), key=abs),
        }
        for name, runs in trials.items()
    }
    worst = max(figures[name]["worst_rms_degrees"] for name, (chosen, _) in SETUPS.items() if not chosen)
    return {"value": worst, "unit": "degrees", **figures}


def _plot(trials: dict[str, Trial]) -> None:
    figure = Figure(figsize=(9, 5.5), layout="constrained")
    angle, error = figure.subplots(2, sharex=True, height_ratios=(2, 1))
    first = next(iter(trials.values()))
    angle.plot(first.times, first.truth[0], color="0.75", linewidth=6, label="optical motion capture")
    for (name, trial), style in zip(trials.items(), ("-", "--", "-."), strict=True):
        angle.plot(trial.times, trial.knees[0], style, label=name)
        error.plot(trial.times, (trial.knees - trial.truth)[0], style)
    angle.set(ylabel="Left knee flexion (°)", title="Real squats through simulated IMUs")
    error.set(xlabel="Seconds", ylabel="Error (°)")
    error.set_yscale("symlog", linthresh=2)
    error.set_yticks([-50, -10, -2, 0, 2, 10, 50], ["−50", "−10", "−2", "0", "2", "10", "50"])
    for axes in (angle, error):
        axes.grid(alpha=0.3)
    figure.legend(loc="outside lower center", ncols=2)
    with replacing(PLOTS / "squat.png") as scratch:
        figure.savefig(scratch, dpi=90)
