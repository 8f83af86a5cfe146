"""A board is a thin layer, and what stands on it asks for nothing else."""

import ast
import configparser
import os
import re
import select
import subprocess

import pytest
from platformio.fs import match_src_files

from kinesuit.bundled_files import HUB, NODE, SOURCE_ROOT, hub_sources
from kinesuit.link.firmware import program, toolchain
from kinesuit.link.wire.framing import Decoder

# With this floating-point unit, any sum in doubles is a call to a library.
SINGLE_PRECISION = ["-mcpu=cortex-m4", "-mfpu=fpv4-sp-d16", "-mfloat-abi=hard", "-mthumb"]
HUB_MAY_CALL = {"memcpy", "memmove", "memset", "atan2f", "cosf", "sinf", "lroundf", "__popcountsi2"}
NODE_MAY_IMPORT = {"core", "drivers", "array", "binascii", "collections", "errno", "math", "struct"}
NODE_MAY_IMPORT |= {"typing"}  # like collections, only for the type checker


def test_the_hubs_core_and_drivers_call_on_no_heap_exceptions_doubles_or_system(need, tmp_path):
    need("arm-none-eabi-g++")
    flags = [*SINGLE_PRECISION, *toolchain.LANGUAGE_FLAGS, *toolchain.INCLUDE_FLAGS, "-nostdlib", "-r"]
    sources = [*hub_sources("core"), *hub_sources("drivers")]
    subprocess.run(["arm-none-eabi-g++", *flags, *sources, "-o", tmp_path / "all.o"], check=True)
    called = subprocess.check_output(["arm-none-eabi-nm", "--undefined-only", tmp_path / "all.o"], text=True)
    assert "sinf" in called
    assert set(called.split()[1::2]) - HUB_MAY_CALL == set()


@pytest.mark.parametrize("folder", ["core", "drivers"])
def test_the_hub_is_the_same_source_on_every_board(folder):
    particular = re.compile(r'^\s*#\s*(if|include ["<](boards/|Arduino))', re.MULTILINE)
    sources = {path.name: path.read_text(encoding="utf-8") for path in (HUB / folder).rglob("*pp")}
    assert sources
    assert [name for name, text in sources.items() if particular.search(text)] == []


@pytest.mark.parametrize("folder", ["core", "drivers"])
def test_the_node_reaches_files_clocks_and_pins_only_through_its_board(folder):
    trees = (ast.parse(path.read_text(encoding="utf-8")) for path in (NODE / folder).rglob("*.py"))
    nodes = [node for tree in trees for node in ast.walk(tree)]
    imported = {alias.name for node in nodes if isinstance(node, ast.Import) for alias in node.names}
    imported |= {node.module for node in nodes if isinstance(node, ast.ImportFrom) and not node.level}
    assert imported
    assert {name.partition(".")[0] for name in imported} - NODE_MAY_IMPORT == set()
    assert "open" not in {node.id for node in nodes if isinstance(node, ast.Name)}


def test_the_native_hub_does_not_wait_for_a_silent_host_on_ordinary_pipes(need):
    need("g++")
    decoder, frames = Decoder(), []
    with subprocess.Popen(program("hub").command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as hub:
        while len(frames) < 2 and select.select([hub.stdout], [], [], 30)[0]:
            data = os.read(hub.stdout.fileno(), 4096)
            assert data
            frames += decoder.feed(data)
    assert len(frames) >= 2  # its identity, and then a heartbeat


@pytest.mark.parametrize(
    ("section", "folders"),
    [
        ("teensy", ["core", "drivers", "boards/teensy40"]),
        ("env:native", ["core", "boards/hosted", "boards/native"]),
    ],
)
def test_platformio_compiles_the_sources_that_are_tested(section, folders):
    settings = configparser.ConfigParser()
    settings.read(SOURCE_ROOT / "platformio.ini", encoding="utf-8")
    chosen = match_src_files(str(HUB), settings[section]["build_src_filter"], ["cpp"])
    assert {HUB / name for name in chosen} == {path for name in folders for path in hub_sources(name)}
