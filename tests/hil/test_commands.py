"""The handshake, and commands right and wrong."""

import math

import pytest

from kinesuit import KinesuitError
from kinesuit.link.wire import messages as m
from kinesuit.link.wire.framing import Encoder

KINDS = {"hub": m.Board.NATIVE, "m7": m.Board.EMULATED_M7, "node": m.Board.DESKTOP_MICROPYTHON}
ZERO, ONES, UNIT = (0, 0, 0), (1, 1, 1), (1, 0, 0, 0, 1, 0, 0, 0, 1)
DEFAULT_LEAST_AND_MOST = {
    m.Setting.FILTER: (m.Filter.FUSION, 0, max(m.Filter)),
    m.Setting.DETECTOR: (m.Detector.PUSH, 0, max(m.Detector)),
    m.Setting.AVERAGE_WINDOW: (0, 0, 100),
    m.Setting.RAW: (0, 0, 2),
    m.Setting.MAGNETOMETER: (1, 0, 1),
    m.Setting.RATE: (100, 25, 1000),
    m.Setting.SEGMENT: (m.Segment.NONE, 0, max(m.Segment)),
}


def test_hello_says_what_the_board_is(host, target):
    identity = host.device.hello()
    assert identity.board != m.Board.UNKNOWN
    assert identity.board == KINDS.get(target, identity.board)
    assert (identity.revision, identity.max_sensors, identity.injecting) == (m.FIRMWARE_REVISION, 16, 0)
    needed = m.Capability.ORIENTATIONS | m.Capability.JUMPS | m.Capability.INJECTION | m.Capability.STORAGE
    assert needed in m.Capability(identity.capabilities)


def test_a_board_with_nothing_to_say_sends_heartbeats(host):
    host.command(m.Inject, 0)
    quiet_from = len(host.frames)
    host.wait_for(lambda: sum(not frame.messages for frame in host.frames[quiet_from:]) >= 2)


def test_each_setting_takes_its_whole_range_and_no_more(host):
    for setting, (default, least, most) in DEFAULT_LEAST_AND_MOST.items():
        assert host.command(m.Query, setting, 0) == default
        for value in (least, most):
            host.command(m.Configure, setting, 0, value)
            assert host.command(m.Query, setting, 0) == value
        with pytest.raises(KinesuitError, match="out of range"):
            host.command(m.Configure, setting, 0, most + 1)
        assert host.command(m.Query, setting, 0) == most
        host.command(m.Configure, setting, 0, default)


def test_a_segment_belongs_to_one_sensor(host):
    for sensor in (3, 9):
        host.command(m.Configure, m.Setting.SEGMENT, sensor, m.Segment.HEAD)
    assert [host.command(m.Query, m.Setting.SEGMENT, sensor) for sensor in (3, 9)] == [0, m.Segment.HEAD]


def test_a_wrong_command_is_refused_with_its_reason(host):
    host.command(m.Inject, 0)  # so that no sensor is present
    for reason, *command in [
        ("unsupported", m.Configure, 200, 0, 1),
        ("no such sensor", m.Configure, m.Setting.SEGMENT, 16, 1),
        ("out of range", m.Calibration, 0, (math.nan, 0, 0), ZERO, ONES, ZERO, UNIT),
        ("out of range", m.Calibration, 0, ZERO, ZERO, ONES, ZERO, (0,) * 9),
        ("no such sensor", m.Calibrate, 1),
        ("out of range", m.Reset, 9),
    ]:
        with pytest.raises(KinesuitError, match=reason):
            host.command(*command)
    assert host.calibration(0) == (ZERO, ZERO, ONES, ZERO, UNIT)


def test_a_newer_hosts_messages_are_skipped_or_answered(host):
    unknown_message, unknown_command = bytes([100, 3, 1, 2, 3]), bytes([250, 2, 7, 0])
    longer_query = bytes([m.Query.ID, 6, 8, 0, m.Setting.RATE, 0, 9, 9])
    sent_at = len(host.frames)
    host.port.write(Encoder().frame(unknown_message + unknown_command + longer_query))
    host.wait_for(lambda: m.Ack(8, m.Result.OK, 100) in host.messages(m.Ack, sent_at))
    assert m.Ack(7, m.Result.UNSUPPORTED, 0) in host.messages(m.Ack, sent_at)
