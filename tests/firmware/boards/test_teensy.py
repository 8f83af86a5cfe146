"""The parts of the Teensy's layer that need no Teensy. The cases are in teensy_harness.cpp."""

import re
import subprocess
from pathlib import Path

import pytest

from kinesuit.bundled_files import SOURCE_ROOT, hub_sources
from kinesuit.link.firmware import toolchain

HARNESS = Path(__file__).with_name("teensy_harness.cpp")


@pytest.fixture(scope="module")
def harness(need, tmp_path_factory):
    need("g++")
    program = tmp_path_factory.mktemp("teensy") / "harness"
    sources = [HARNESS, *hub_sources("core/settings")]
    flags = [*toolchain.LANGUAGE_FLAGS, *toolchain.INCLUDE_FLAGS, f"-I{SOURCE_ROOT}"]
    subprocess.run(["g++", *flags, *sources, "-o", program], check=True)
    return program


@pytest.mark.parametrize("case", re.findall(r"CASE\((\w+)\),", HARNESS.read_text()))
def test_teensy_layer(harness, case):
    done = subprocess.run([harness, case], capture_output=True, text=True, timeout=120)
    assert (done.returncode, done.stdout) == (0, "")
