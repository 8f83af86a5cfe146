"""Opens what Snake needs, for its own command and for the menu."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from typing import TYPE_CHECKING

from kinesuit.snake.options import Options
from kinesuit.sources.choice import Kind, SourceChoice

if TYPE_CHECKING:
    from kinesuit.clinic.store import Player
    from kinesuit.sim.virtual_head import VirtualHead
    from kinesuit.ui.screen import Screen
    from kinesuit.ui.screens.snake.sensors import Sensors
    from kinesuit.ui.window import Window


@contextmanager
def launch(
    window: "Window", source: SourceChoice, player: "Player | None" = None, options: Options | None = None
) -> Iterator["Screen"]:
    """Yields the title screen. With no player, scores go to the guest."""
    from kinesuit.cli.snake_options import keeping_changes, stored_options
    from kinesuit.clinic.store import Store
    from kinesuit.sim.virtual_head import VirtualHead
    from kinesuit.ui.screens.snake.rig import Rig
    from kinesuit.ui.screens.snake.scorebook import Scorebook
    from kinesuit.ui.screens.snake.title import TitleScreen

    head = VirtualHead() if source.kind is Kind.SIMULATED else None
    scorebook = Scorebook(Store(), player, simulated=head is not None)
    live = source.kind in (Kind.SIMULATED, Kind.BOARD)
    options = options or stored_options()
    with closing(_open_sensors(source, head)) as sensors, keeping_changes(options):
        yield TitleScreen(Rig(window, sensors, options, scorebook, head, live))


def _open_sensors(source: SourceChoice, head: "VirtualHead | None") -> "Sensors":
    from kinesuit.link.firmware import open_firmware
    from kinesuit.link.recording.injection import FedLink
    from kinesuit.ui.screens.snake.sensors import LinkedSensors, PosedSensors

    if not source.has_sensors:
        return PosedSensors(source.open())
    # Set even when it is the default, so that the screen is right about a board that has stored another.
    detector = str(source.settings.get("detector") or "push")
    if head:
        link = FedLink(open_firmware(source.firmware), head.feed(), {**source.settings, "detector": detector})
        return LinkedSensors(link, source.label, detector)
    settable = source.kind is not Kind.STREAM
    return LinkedSensors(source.open_link(detector=detector), source.label, detector if settable else "")
