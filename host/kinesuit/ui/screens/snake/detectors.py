"""The firmware's jump detectors, as a choice on screen."""

from kinesuit.sources.sensors import Sensors
from kinesuit.ui.widgets.controls import Controls
from kinesuit.ui.widgets.layout import Box

DETECTORS = {
    "push": "A sustained push, then free fall. It answers at take-off, and ignores squats.",
    "free-fall": "Any dip below 0.5 g. It answers at once, but to quick squats too, and gives no height.",
    "flight-time": "Two spikes over 1.8 g. It answers only on landing, and counts the push as flight.",
    "fused": "Two spikes over 1.8 g, with a dip below 0.5 g between them. It answers only on landing.",
}


def spoken(name: str) -> str:
    return name.replace("-", " ").capitalize()


def detector_option(controls: Controls, box: Box, sensors: Sensors) -> None:
    """Drawn only where there is firmware to set."""
    if sensors.detector:
        names = list(DETECTORS)
        chosen = names[
            controls.option(box, "Jump detector", [*map(spoken, names)], names.index(sensors.detector))
        ]
        if chosen != sensors.detector:
            sensors.choose_detector(chosen)
