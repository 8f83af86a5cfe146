import csv
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest
from click.testing import CliRunner
from numpy.testing import assert_allclose

from kinesuit.cli.commands.export import command
from kinesuit.formats.spreadsheet import as_text
from kinesuit.link.segments import STANDARD_SEGMENTS
from kinesuit.motion import bvh, humanoid
from kinesuit.motion.angles import ANGLES
from tests.motion.figures import renamed, restyled, squat

HIPS = "left_hip_flexion, right_hip_flexion, left_hip_abduction, right_hip_abduction"


@pytest.fixture
def take(tmp_path):
    path = tmp_path / "my take.bvh"
    humanoid.save_motion(path, replace(squat(), tracked=frozenset(STANDARD_SEGMENTS)))
    return path


def export(take, what):
    out = take.parent / "new folder" / "out.csv"
    result = CliRunner().invoke(
        command, [str(take), "--what", what, "--out", str(out)], catch_exceptions=False
    )
    with out.open(newline="", encoding="utf-8-sig") as file:
        header, *rows = csv.reader(file)
    return dict(zip(header, np.array(rows, float).T, strict=True)), result.output


def test_positions_are_in_the_files_own_names_units_and_axes(take):
    table, _ = export(take, "positions")
    assert list(table)[:5] == ["t", "Hips.x", "Hips.y", "Hips.z", "Spine.x"]
    assert_allclose(table["t"], squat().times)
    assert_allclose([table[f"LeftFoot.{axis}"][0] for axis in "xyz"], [9, 7, 0])


def test_angles_are_in_degrees_and_the_inferred_ones_are_named(take):
    table, output = export(take, "angles")
    assert list(table) == ["t", *ANGLES]
    assert_allclose(
        [table[name].max() for name in ("right_knee_flexion", "trunk_flexion")], [110, 30], atol=1e-4
    )
    assert (
        f"Inferred, not measured: {HIPS}, left_ankle_flexion, right_ankle_flexion, trunk_rotation." in output
    )


def test_joint_names_stay_text(take):
    bvh.write(take, renamed(restyled(squat()), ["=SUM(A1,A2)", "a;=1", "Tête", *"bcdefghijklm"]))
    assert list(export(take, "positions")[0])[1:8:3] == ["'=SUM(A1,A2).x", "a;=1.x", "Tête.x"]
    assert '"a;=1.x"' in (take.parent / "new folder" / "out.csv").read_text(encoding="utf-8")


@pytest.mark.parametrize("cell", ["=1", "+1", "-1", "@a", "  =1", "\tx", "\rx"])
def test_every_kind_of_formula_is_defused(cell):
    assert as_text(cell) == f"'{cell}"
    assert as_text(f"a{cell}") == f"a{cell}"


@pytest.mark.parametrize(
    ("out", "message"), [("out.csv", "is not a humanoid"), ("my take.bvh", "would be overwritten")]
)
def test_a_mistake_gets_a_message_and_loses_nothing(take, out, message):
    bvh.write(take, renamed(restyled(squat()), "abcdefghijklmno"))
    (take.parent / "out.csv").write_text("old")
    before = (take.parent / out).read_bytes()
    arguments = [sys.executable, "-m", "kinesuit", "export", take, "--out", take.parent / out]
    result = subprocess.run(arguments, capture_output=True, text=True)
    assert result.returncode == 1
    assert result.stderr.startswith("Error: ")
    assert message in result.stderr
    assert (take.parent / out).read_bytes() == before
