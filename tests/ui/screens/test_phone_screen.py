import numpy as np
import segno

from kinesuit.link.phones.timeline import Batch
from kinesuit.link.segments import Segment
from kinesuit.sources.choice import SourceChoice
from kinesuit.ui.screens.menu import open_menu
from kinesuit.ui.screens.phone import PhoneScreen
from tests.ui.display import wait_for


def test_the_menu_shows_the_address_as_a_code_and_stops_listening_afterwards(window, user):
    window.open(menu := open_menu(window, SourceChoice("phone:127.0.0.1:0", "node-cpython")))
    user.point(140, 544)
    user.do("click", 1, until=lambda: isinstance(window.top, PhoneScreen))
    link = window.top.link
    window.on_draw()
    code = np.array(segno.make_qr(link.url).matrix, bool)
    middles = (np.arange(len(code)) + 4.5) * 450 / (len(code) + 8)
    picture = np.asarray(window.screenshot().convert("L"))
    assert ((picture[np.ix_((186 + middles).astype(int), (70 + middles).astype(int))] < 128) == code).all()

    stamps = iter(range(10**6))
    wait_for(link.sensors, lambda: link._take(Batch("a", Segment.HEAD, [(next(stamps) / 60, *[0] * 5, 9.8)])))
    user.do("key", "Escape", until=lambda: window.top is menu and link.finished)
    assert (menu.source_note, menu.problem) == ("Phone", "")
