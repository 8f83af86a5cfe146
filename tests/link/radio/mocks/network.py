"""The network is in range unless there is a file called `out-of-range`."""

from rig import SETUP, exists, note

STA_IF = 0


class WLAN:
    PM_NONE = 0
    is_active = False

    def __init__(self, interface):
        self._admitted = False

    def active(self, flag):
        WLAN.is_active = flag

    def config(self, *, pm, channel=None):
        assert WLAN.is_active
        note("power saving", pm)

    def connect(self, name, password):
        note("join")
        self._admitted = [name, password] == SETUP["network"]

    def disconnect(self):
        self._admitted = False

    def isconnected(self):
        if self._admitted and exists("out-of-range"):
            note("dropped")
            self._admitted = False
        return self._admitted
