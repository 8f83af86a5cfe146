"""The checks of `kinesuit selftest`, on each emulator or on the board that `--port` names."""

import functools
import os

import pytest

from kinesuit.selftest.suite import CHECKS, make_check
from kinesuit.selftest.targets import target_of
from tests.firmware.bench import TOOLS

the_target = functools.cache(target_of)


def pytest_generate_tests(metafunc):
    port = metafunc.config.getoption("port")
    metafunc.parametrize("name", [port] if port else ["hub", "m7", "node"])


@pytest.mark.parametrize("check", CHECKS, ids=lambda check: check.run.__name__)
def test_check(need, name, check):
    if name not in TOOLS and "PYTEST_XDIST_WORKER" in os.environ:
        pytest.fail("One board serves one process: add -n 0.", pytrace=False)
    need(*TOOLS.get(name, ()))
    result = make_check(check, the_target(name))
    if result.outcome == "skipped":
        pytest.skip(result.reason)
    assert result.outcome == "passed", result.reason
