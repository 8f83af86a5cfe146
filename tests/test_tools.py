"""Benchmarks and tests both stand on tools/harness, and neither on the other."""

import re
import subprocess
import sys

import pytest

from harness import ROOT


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
