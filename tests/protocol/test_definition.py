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


def test_released_settings_keep_their_numbers_and_defaults_and_lose_no_value():
    released = {
        "FILTER": (1, 0, 1, 0),
        "DETECTOR": (2, 0, 3, 0),
        "AVERAGE_WINDOW": (3, 0, 100, 0),
        "RAW": (4, 0, 1, 0),
        "MAGNETOMETER": (5, 0, 1, 1),
        "RATE": (6, 25, 1000, 100),
        "SEGMENT": (7, 0, 15, 0),
    }
    for name, (number, lowest, highest, default) in released.items():
        limits = messages.LIMITS[messages.Setting[name]]
        assert (messages.Setting[name], limits.default) == (number, default)
        assert limits.lowest <= lowest and limits.highest >= highest


@pytest.mark.parametrize(
    ("right", "wrong", "complaint"),
    [
        ("default = 100", "default = 10", "outside its range"),
        ("fused = 3", "fused = 4", "no gaps"),
        ("[settings.rate]\nid = 6", "[settings.rate]\nid = 5", "numbered from 1"),
    ],
)
def test_a_setting_that_firmware_could_not_check_is_refused(tmp_path, right, wrong, complaint):
    text = (generate.ROOT / "protocol" / "messages.toml").read_text(encoding="utf-8")
    (tmp_path / "messages.toml").write_text(text.replace(right, wrong), encoding="utf-8")
    with pytest.raises(ValueError, match=complaint):
        generate.definition.load(tmp_path / "messages.toml")
