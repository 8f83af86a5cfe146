import re
import tomllib

import pytest

from kinesuit.formats.toml_writer import as_toml

TYPED = """# From the clinic
Name = "Squat"  # as on the leaflet
sets = 2

[key_angles]  # agreed in May
knee = 10
hip = 5

# the stops
[[milestone]]
# the hard one
name = "Down"
time = 1  # not before

# and back
[[milestone]]
name = "Up"  # slowly
time = 2
"""


@pytest.mark.parametrize("typed", [TYPED, "\ufeff" + TYPED.replace("\n", "\r\n"), TYPED.rstrip()])
def test_a_rewritten_file_keeps_its_comments_by_what_they_speak_of(tmp_path, typed):
    (path := tmp_path / "a.toml").write_bytes(typed.encode())
    marks = [{"name": "Set", "time": 0}, {"name": "Rise", "time": 2}, {"name": "Down", "time": 3, "hold": 1}]
    rest = {
        "side": "left",
        "key_angles": {"hip": 5, "knee": 12},
        "milestone": marks,
        "level": [{"name": "A"}],
    }
    text = as_toml(path, {"name": "Half squat"} | rest, {"name": "Unwanted"})
    assert tomllib.loads(text) == {"Name": "Half squat"} | rest
    assert list(tomllib.loads(text)["key_angles"]) == ["hip", "knee"]
    assert text.startswith('# From the clinic\nName = "Half squat"  # as on the leaflet\n')
    for kept in (
        "# agreed in May",
        '"Rise"  # slowly',
        '# the hard one\nname = "Down"\ntime = 3  # not before',
    ):
        assert kept in text
    assert re.search(r"knee = 12\s+# the stops", text)
    assert re.search(r'# and back\s+\[\[milestone]]\nname = "Rise"', text)
    path.write_text(text, encoding="utf-8")
    assert as_toml(path, {"name": "Half squat"} | rest, {}) == text


@pytest.mark.parametrize(
    "before",
    [
        None,
        b"a = ",
        b"\xff",
        b"mark = 3\nangles = [1]",
        b"mark = [{name = 'x'}]\nangles = {b = 2, a = 1}\nname = 'y'",
        b"angles.b.less = 2\nangles.a = 4\nname = 'y'",
        b"[angles.a]\nless = 2\n[[mark]]\n[angles.b]\nmore = 1\n[[mark]]",
        b"[angles]\na = {less = 1}\nb = 7",
        b"[angles]\n[angles.a]\nless = 1\n[angles.b]\nless = 1",
    ],
)
def test_whatever_was_there_the_values_read_back(tmp_path, before):
    path = tmp_path / "a.toml"
    if before:
        path.write_bytes(before)
    angles = {"a": 1, "b": {"more": 3}}
    values = {"mark": [{"name": "x", "hold": 1.5}], "angles": angles, "name": 'Plié "2" \\ 🧘 [[x]] # y'}
    assert tomllib.loads(as_toml(path, values | {"none": []}, {"mark": "Two\nlines"})) == values
