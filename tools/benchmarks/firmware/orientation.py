"""The hub's orientation error beside VQF's and x-io Fusion's, against the optical truth of BROAD's trials."""

import numpy as np
from matplotlib.figure import Figure

from benchmarks import PLOTS
from harness import data
from harness.fusion.accuracy import FILTERS, MEASURES, at_best_shifts, trial_errors
from kinesuit.formats.files import replacing
from kinesuit.motion.quaternion import Array


def _plot(trials: list[str], errors: Array) -> None:
    figure = Figure(figsize=(9, 5), layout="constrained")
    rows = np.arange(len(trials))
    for column, axes in enumerate(figure.subplots(1, 2, sharey=True)):
        for index, (name, marker) in enumerate(zip(FILTERS, "osx", strict=True)):
            axes.plot(errors[:, index, column], rows, marker, label=name, zorder=5 - index)
        axes.set(xscale="log", xlabel=f"{MEASURES[column].capitalize()} RMS error (°)", ylim=(len(rows), -1))
        axes.set_xticks([0.2, 0.5, 1, 2, 5, 10, 20], ["0.2", "0.5", "1", "2", "5", "10", "20"])
        axes.set_yticks(rows, [trial.replace("_undisturbed", "").replace("_", " ") for trial in trials])
        axes.minorticks_off()
        axes.grid(alpha=0.3)
    figure.legend(*axes.get_legend_handles_labels(), loc="outside upper center", ncols=len(FILTERS))
    with replacing(PLOTS / "orientation.png", keep_earlier=False) as scratch:
        figure.savefig(scratch, dpi=90)


def _table(errors: Array) -> dict[str, dict[str, float]]:
    return {
        name: dict(zip(MEASURES, row.round(2).tolist(), strict=True))
        for name, row in zip(FILTERS, errors, strict=True)
    }


def measure() -> dict[str, object]:
    paths = sorted(data("orientation").glob("*.csv.gz"))
    trials = [path.name.removesuffix(".csv.gz") for path in paths]
    errors = at_best_shifts(np.array([trial_errors(path) for path in paths]))
    _plot(trials, errors)
    means = errors.mean(axis=0)
    total, inclination = means[0] / means[1]
    return {
        "value": round(total, 3),
        "unit": "× VQF's total error",
        "target": 0.72,
        "inclination_ratio": round(inclination, 3),
        "mean_degrees": _table(means),
        "trials": {trial: _table(row) for trial, row in zip(trials, errors, strict=True)},
    }
