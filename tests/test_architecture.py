import ast
import subprocess
import sys

import pytest

import kinesuit
from kinesuit.bundled_files import SOURCE_ROOT

PACKAGE = SOURCE_ROOT / "host" / "kinesuit"
MAY_IMPORT = {
    "link": set(),
    "fitting": {"link", "motion"},
    "flash": {"link"},
    "motion": {"link"},
    "relay": {"link", "motion"},
    "coach": {"link", "motion"},
    "snake": {"link", "motion"},
    "studio": {"link", "motion", "coach"},
    "clinic": {"link", "motion", "coach"},
    "sim": {"link", "motion", "coach", "snake"},
    "ui": {"link", "motion", "coach", "snake", "studio", "clinic", "sim"},
    "cli": {"link", "fitting", "flash", "motion", "relay", "coach", "snake", "studio", "clinic", "sim", "ui"},
}


def imports(layer):
    for path in (PACKAGE / layer).rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(node, ast.Import):
                yield from ((path.name, alias.name) for alias in node.names)
            elif isinstance(node, ast.ImportFrom):
                yield from ((path.name, f"{node.module}.{alias.name}") for alias in node.names)


@pytest.mark.parametrize("layer", MAY_IMPORT)
def test_imports_point_one_way(layer):
    forbidden = tuple(f"kinesuit.{other}." for other in MAY_IMPORT.keys() - MAY_IMPORT[layer] - {layer})
    forbidden += () if layer == "ui" else ("arcade.", "pyglet.")
    assert [(file, name) for file, name in imports(layer) if f"{name}.".startswith(forbidden)] == []


@pytest.mark.parametrize("module", ["kinesuit", "kinesuit.cli"])
def test_the_api_and_help_load_nothing_heavy(module):
    script = f"import sys, {module}; print(*(m for m in ('arcade', 'pyglet', 'numpy') if m in sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == ""


def test_every_released_name_is_still_public():
    released = {
        "connect",
        "Link",
        "KinesuitError",
        "Event",
        "Orientations",
        "Takeoff",
        "Landing",
        "Health",
        "RawSample",
        "MotionSource",
        "Update",
        "Pose",
        "make_pose",
        "Suit",
    }
    assert released <= set(kinesuit.__all__) <= set(dir(kinesuit))
