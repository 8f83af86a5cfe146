import pytest

import generate
from kinesuit.link.segments import Segment
from kinesuit.link.wire import messages

# Released layouts. A later one may only add fields at the end.
RELEASED = {
    1: ("Orientations", "<H"),
    2: ("Health", "<BBBHHH"),
    3: ("Takeoff", "<BII"),
    4: ("Landing", "<BIIf"),
    5: ("Identity", "<IBHHBB"),
    6: ("Counters", "<III"),
    7: ("Restarted", "<"),
    8: ("Ack", "<HBI"),
    9: ("Calibrated", "<BB"),
    64: ("Sample", "<BBI3f3f3f"),
    65: ("Advance", "<I"),
    128: ("Hello", "<H"),
    129: ("Configure", "<HBBI"),
    130: ("Query", "<HBB"),
    131: ("Calibrate", "<HH"),
    132: ("Calibration", "<HB3f3f3f3f9f"),
    133: ("QueryCalibration", "<HB"),
    134: ("Store", "<H"),
    135: ("Reset", "<HB"),
    136: ("Inject", "<HI"),
}


def test_generated_files_are_current():
    files = generate.generated_files()
    stale = [path.name for path, text in files.items() if path.read_text(encoding="utf-8") != text]
    assert stale == [], "run python tools/generate.py"


@pytest.mark.parametrize("number", RELEASED)
def test_released_messages_keep_their_layout(number):
    name, layout = RELEASED[number]
    assert messages.BY_ID[number].__name__ == name
    assert messages.BY_ID[number].LAYOUT.format.startswith(layout)


def test_the_hosts_segments_are_the_wires():
    assert [segment.name for segment in Segment] == [segment.name for segment in messages.Segment][1:]
