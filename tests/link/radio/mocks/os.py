from rig import SETUP
from uos import *  # noqa: F403


class uname:
    machine = SETUP["machine"]
