from contextlib import ExitStack

import pytest

from harness.bus import Watch
from kinesuit.link.wire.messages import Configure, Setting
from kinesuit.sim.chips.rig import Rig
from tests.firmware.bench import TOOLS


@pytest.fixture(params=["hub", "node"])
def firmware(request, need):
    """One for each set of drivers. test_twins.py shows that the other two behave alike."""
    need(*TOOLS[request.param])
    return request.param


@pytest.fixture
def start(firmware):
    """`start(bus)` boots the firmware on these buses, with raw samples on."""
    with ExitStack() as stack:

        def boot(*buses, rate=100, **options):
            watch = Watch(stack.enter_context(Rig(firmware, buses, **options)))
            watch.send(Configure(0, Setting.RAW, 0, 1), Configure(0, Setting.RATE, 0, rate))
            return watch

        yield boot
