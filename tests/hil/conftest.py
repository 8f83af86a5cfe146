import os
from contextlib import ExitStack, closing

import pytest

from kinesuit.link.firmware import program
from kinesuit.link.wire import messages as m
from tests.firmware.bench import TOOLS
from tests.hil.host import Host

SIMULATED = ("hub", "m7", "node")


def pytest_generate_tests(metafunc):
    if "target" in metafunc.fixturenames:
        metafunc.parametrize("target", ["board"] if metafunc.config.getoption("port") else SIMULATED)


@pytest.fixture
def bench():
    """None, but for test_sensors.py, which gives simulated firmware modelled chips."""


@pytest.fixture
def host(request, target, need, tmp_path, bench):
    """A host whose board is on its default settings, and is left on its stored ones."""
    options = request.config.option
    with ExitStack() as stack:
        if bench:
            port_name = bench.port
        elif target != "board":
            need(*TOOLS[target])
            terminal = pytest.importorskip("harness.pseudo_terminal", exc_type=ImportError)
            port_name = stack.enter_context(terminal.serial_port_of(program(target, tmp_path)))
        elif "PYTEST_XDIST_WORKER" in os.environ:
            pytest.fail("One board serves one process: add -n 0.", pytrace=False)
        else:
            port_name = options.port
        host = stack.enter_context(closing(Host(port_name)))
        host.command(m.Reset, m.ResetKind.DEFAULTS)
        yield host
        if target == "board":
            host.reconnect()
            host.command(m.Reset, m.ResetKind.STORED)
            options.port = host.port_name


@pytest.fixture
def storing_host(host):
    """For a test that writes to storage. It starts on the stored settings, which are put back afterwards."""
    state = host.stored_state()
    yield host
    host.reconnect()
    host.restore(state)
