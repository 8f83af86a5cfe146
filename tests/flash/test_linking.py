"""The node as it is flashed, joined into a few modules, does exactly what its sources do."""

import subprocess
import sys

import pytest

from harness.bus import Watch, calibrated_field, telling_the_time
from kinesuit.bundled_files import NODE
from kinesuit.flash.linking import link
from kinesuit.flash.node_files import ENTRY, compile_node, linked_node
from kinesuit.link.wire import messages as m
from kinesuit.sim.chips import rig
from kinesuit.sim.chips.magnetometers import Qmc6309
from tests.firmware.drivers.reading import IMUS, suit_of


def eventful_stream():
    """Every chip, and every module that is loaded only when it is needed."""
    suit = suit_of(dict(enumerate(IMUS)), lis2mdl=True)
    suit.imus[1].behind = Qmc6309(telling_the_time)
    with rig.Rig("node", [suit.bus]) as running:
        Watch(running).send(m.Configure(0, m.Setting.SEGMENT, 0, m.Segment.PELVIS), calibrated_field(1))
        stream = running.run(1)
        for command in (
            m.Calibrate(0, 1),
            m.Configure(0, m.Setting.DETECTOR, 0, m.Detector.FUSED),
            m.Configure(0, m.Setting.FILTER, 0, m.Filter.GYRO_FREE),
            m.Configure(0, m.Setting.RAW, 0, 2),
            m.Store(0),
            m.Reset(0, m.ResetKind.STORED),
            m.Hello(0),
        ):
            Watch(running).send(command)
            stream += running.run(0.06)
    return stream


def test_the_linked_node_sends_the_same_bytes(need, tmp_path, monkeypatch):
    need("micropython")
    expected = eventful_stream()
    paths = [path for path in NODE.rglob("*.py") if path.stem != "example"]
    sources = {path.relative_to(NODE).as_posix(): path.read_text(encoding="utf-8") for path in paths}
    for name, text in link(sources, "desktop_rig.py").items():
        (tmp_path / name).write_text(text, encoding="utf-8")
    monkeypatch.setattr(rig, "rig_command", lambda _: ["micropython", str(tmp_path / "desktop_rig.py")])
    assert len(expected) > 5000 and eventful_stream() == expected


def test_only_what_is_asked_for_is_loaded_and_names_that_clash_stay_apart(tmp_path):
    sources = {
        "main.py": "from a import first\nprint(first())",
        "a.py": "from b import SIZE, name as other\ndef name(): return 'a'\ndef unused(): pass\n"
        "def first():\n from c import late\n return name(), other(), SIZE ** 2, late()",
        "b.py": "SIZE = -3\ndef name(): return 'b'",
        "c.py": "print('loading')\nfrom a import name\ndef late(): return name()",
        "d.py": "print('never')",
    }
    linked = link(sources, "main.py")
    for name, text in linked.items():
        (tmp_path / name).write_text(text)
    assert sorted(linked) == ["kinesuit_c.py", "main.py"]
    assert "unused" not in linked["main.py"] and "SIZE" not in linked["main.py"]
    printed = subprocess.check_output([sys.executable, "-c", "import main"], cwd=tmp_path, text=True)
    assert printed.splitlines() == ["loading", "('a', 'b', 9, 'a')"]


@pytest.mark.parametrize("architecture", ["xtensawin", "armv7emsp"])
def test_it_compiles_for_each_boards_processor(architecture):
    assert compile_node(architecture).keys() == {ENTRY} | {
        name.replace(".py", ".mpy") for name in linked_node() if name != ENTRY
    }
