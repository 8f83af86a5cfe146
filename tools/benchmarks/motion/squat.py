"""The yoga paper's squat experiment: real squats, through virtual IMUs, the hub firmware and the body model.

The wearer is calibrated live, by following the guided movement. `value` is the default filter's worst
knee error, in degrees RMS, over both clips, three mountings, and with and without a magnetometer.
"""

import numpy as np
from matplotlib.figure import Figure

from benchmarks import PLOTS
from harness.body import real_squats
from harness.body.squats import Trial, run
from kinesuit.formats.files import replacing
from kinesuit.sim.wearer import Imus

SETUPS = {
    "default filter": (None, Imus()),
    "default filter, no magnetometer": (None, Imus(magnetometer=False)),
    "gyro-free filter at 25 Hz": ("gyro-free", Imus(rate=25)),
}
_SEEDS = range(3)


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
    with replacing(PLOTS / "squat.png", keep_earlier=False) as scratch:
        figure.savefig(scratch, dpi=90)
