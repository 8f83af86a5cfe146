"""The clinician's message to the player."""

from collections.abc import Sequence

from kinesuit.clinic.programme import Programme
from kinesuit.ui import theme
from kinesuit.ui.widgets import Box, Hud
from kinesuit.ui.widgets.hud import LINE_SPACING

_SIZE, _TITLE, _EDGE = 20, 40, 18


def draw_messages(hud: Hud, room: Box, revisions: Sequence[Programme]) -> float:
    """Upwards from the bottom of `room`, each as tall as its words need. Returns the height used."""
    bottom = room.bottom
    for revision in revisions:
        words = room.width - 2 * _EDGE, room.height / len(revisions) - _TITLE - _EDGE
        size, lines = hud.fitted(revision.note, *words, _SIZE)
        height = len(lines) * size * LINE_SPACING
        card = Box(room.x, room.bottom - height - _TITLE - 12, room.width, height + _TITLE + 12)
        hud.panel(card)
        title = f"Message from {revision.signed}"
        hud.text(title, (card.x + _EDGE, card.y + 22), theme.SMALL, theme.ACCENT, bold=True, limit=words[0])
        hud.paragraph(revision.note, Box(card.x + _EDGE, card.y + _TITLE, words[0], height + 1), size)
        room = room._replace(y=room.y - card.height - 6)
    return bottom - room.bottom
