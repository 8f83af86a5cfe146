"""The clinician's message to the player."""

from collections.abc import Iterator, Sequence

from kinesuit.clinic.programme import Programme
from kinesuit.ui import theme
from kinesuit.ui.widgets import Box, Hud
from kinesuit.ui.widgets.hud import LINE_SPACING

_SIZE, _TITLE, _EDGE, _GAP = 20, 40, 18, 6


def messages_height(hud: Hud, room: Box, revisions: Sequence[Programme]) -> float:
    return sum(card.height + _GAP for card, _ in _cards(hud, room, revisions))


def draw_messages(hud: Hud, room: Box, revisions: Sequence[Programme]) -> None:
    for revision, (card, size) in zip(revisions, _cards(hud, room, revisions), strict=True):
        words = Box(card.x + _EDGE, card.y + _TITLE, card.width - 2 * _EDGE, card.height - _TITLE - _GAP)
        hud.panel(card)
        title = f"Message from {revision.signed}"
        hud.text(title, (words.x, card.y + 22), theme.SMALL, theme.ACCENT, bold=True, limit=words.width)
        hud.paragraph(revision.note, words, size)


def _cards(hud: Hud, room: Box, revisions: Sequence[Programme]) -> Iterator[tuple[Box, float]]:
    """Upwards from the bottom of `room`, each as tall as its words need, and with their size."""
    bottom = room.bottom
    for revision in revisions:
        most = room.height / len(revisions) - _TITLE - _EDGE
        size, lines = hud.fitted(revision.note, room.width - 2 * _EDGE, most, _SIZE)
        height = len(lines) * size * LINE_SPACING + _TITLE + 2 * _GAP
        yield Box(room.x, bottom - height, room.width, height), size
        bottom -= height + _GAP
