"""The checkout's own tools. Benchmarks and tests both stand on tools/harness, and neither on the other."""

import re
import subprocess
import sys
from importlib import metadata

import pytest

from harness import ROOT
from project.environment import installations


@pytest.mark.parametrize(
    ("folder", "forbidden"),
    [("tests", "benchmarks"), ("tools/harness", "benchmarks"), ("tools", "tests")],
)
def test_only_the_harness_is_shared(folder, forbidden):
    importing = re.compile(rf"^\s*(from|import) (tools\.)?{forbidden}\b", re.MULTILINE)
    sources = list((ROOT / folder).rglob("*.py"))
    assert sources
    assert [path.name for path in sources if importing.search(path.read_text(encoding="utf-8"))] == []


def test_every_benchmark_is_offered_by_name():
    offered = subprocess.check_output([sys.executable, ROOT / "tools" / "bench.py", "--help"], text=True)
    names = [path.stem.replace("_", "-") for path in (ROOT / "tools" / "benchmarks").glob("*/[a-z]*.py")]
    assert sorted(names) == "".join(offered.split()).partition("{")[2].partition("}")[0].split("|")


def test_python_3_14_gets_all_that_arcade_and_kinesuit_need_but_not_arcades_pins():
    def names(requirements):
        return {re.match(r"[\w-]+", need)[0] for need in requirements if "extra ==" not in need}

    needs, alone = installations(for_development=False, python=(3, 14))
    assert names(metadata.requires("arcade")) | {"numpy"} <= names(needs)
    assert "arcade" not in names(needs)
    assert alone[0] == "--no-deps" and alone[1].startswith("arcade==")
