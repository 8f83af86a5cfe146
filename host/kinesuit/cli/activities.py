"""What the menu offers. Import it only once the window is open."""

from dataclasses import replace

from kinesuit.cli import coach_launch, mirror_launch, snake_launch, studio_launch
from kinesuit.sources.choice import Kind, SourceChoice
from kinesuit.ui.screens.menu import Activity
from kinesuit.ui.window import Window


def activities(window: Window, source: SourceChoice) -> list[Activity]:
    def afresh() -> SourceChoice:
        """A suit may have been plugged in since the last game."""
        return replace(source)

    return [
        Activity(
            "Coach",
            "Yoga, tai chi and rehabilitation, with a report",
            lambda player: coach_launch.launch(window, afresh(), player),
        ),
        Activity(
            "Jump Snake",
            "Steer with your head, and jump over your tail",
            lambda player: snake_launch.launch(window, afresh(), player),
        ),
        Activity(
            "Studio",
            "View, record and edit motion, and make exercises",
            lambda player: studio_launch.launch(window, afresh(), player),
        ),
        Activity(
            "Mirror",
            "See yourself move, and check your sensors",
            lambda _: mirror_launch.launch(window, afresh()),
        ),
    ]


def source_note(source: SourceChoice) -> str:
    if source.name is None and source.kind is Kind.SIMULATED:
        return "No suit was found. Until you plug one in, a simulated wearer plays."
    return source.label
