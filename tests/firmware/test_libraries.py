"""Fusion and jump detection, as someone who copies one folder meets them."""

import re
import shutil
import subprocess

import pytest

from kinesuit.bundled_files import HUB, NODE, hub_sources, node_sources


@pytest.mark.parametrize("name", ["fusion", "jumps"])
@pytest.mark.parametrize(
    ("firmware", "tool"), [(HUB, "g++"), (NODE, "micropython")], ids=["c++", "micropython"]
)
def test_a_copy_of_the_folder_alone_does_what_its_readme_shows(need, tmp_path, firmware, tool, name):
    need(tool)
    copy = shutil.copytree(firmware / "core" / name, tmp_path / name)
    readme = (copy / "README.md").read_text(encoding="utf-8")
    command, shown = re.search(r"```console\n\$ (.*?)\n(.*?)```", readme, re.DOTALL).groups()
    assert subprocess.check_output(command, shell=True, cwd=copy, text=True) == shown


def test_the_examples_are_no_part_of_the_firmware():
    assert "example" not in {path.stem for path in (*hub_sources("core"), *node_sources())}
