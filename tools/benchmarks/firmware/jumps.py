"""Our jump detector beside the snake paper's three, in the hub firmware, on real recordings."""

from matplotlib.figure import Figure

from benchmarks import PLOTS
from harness import jumps as labelled
from kinesuit.formats.files import replacing
from kinesuit.link.events import Landing, Takeoff
from kinesuit.link.firmware.replay import replay
from kinesuit.link.recording import Recording

DETECTORS = ("push", "free-fall", "flight-time", "fused")
_PANELS = {
    "found_percent": ("Jumps found (%)", 98),
    "p95_delay_ms": ("Delay, 95th percentile (ms)", 60),
    "false_an_hour_everyday": ("False an hour, everyday", 2),
    "false_an_hour_vigorous": ("False an hour, vigorous", 12),
}


def _announcements(recording: Recording, detector: str) -> list[float]:
    return [event.detected for event in replay(recording, detector=detector) if isinstance(event, Takeoff)]


def _height_errors_cm(detector: str) -> list[float]:
    return [
        round(100 * (event.height - height), 1)
        for name, height in labelled.measured_heights().items()
        for event in replay(labelled.read(name), detector=detector)
        if isinstance(event, Landing) and event.height is not None
    ]


def _plot(scores: dict[str, dict[str, float]]) -> None:
    figure = Figure(figsize=(10, 2.3), layout="constrained")
    panels = figure.subplots(1, len(_PANELS), sharey=True)
    for axes, (key, (title, target)) in zip(panels, _PANELS.items(), strict=True):
        values = [scores[detector][key] for detector in DETECTORS]
        bars = axes.barh(DETECTORS, values, color=["tab:blue", "silver", "silver", "silver"])
        axes.bar_label(
            bars, [f"{value:,.0f}" if value >= 100 else f"{value:g}" for value in values], padding=6
        )
        axes.set(xticks=[], xlim=(0, 1.3 * max(values)), ylim=(len(values) - 0.4, -0.6))
        axes.set_title(f"{title}\ntarget {target}", fontsize=10)
        axes.spines[["top", "right", "bottom"]].set_visible(False)
    with replacing(PLOTS / "jumps.png", keep_earlier=False) as scratch:
        figure.savefig(scratch, dpi=90)


def measure() -> dict[str, object]:
    recordings = [(trial, labelled.read(trial.name)) for trial in labelled.trials()]
    scores = {
        detector: labelled.score(
            (trial, _announcements(recording, detector)) for trial, recording in recordings
        )
        for detector in DETECTORS
    }
    _plot(scores)
    table = {name: {**score, "height_errors_cm": _height_errors_cm(name)} for name, score in scores.items()}
    return {"value": scores["push"]["found_percent"], "unit": "% of jumps found", "target": 98, **table}
