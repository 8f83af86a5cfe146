import pytest

from kinesuit import Health, Landing, Orientations, Takeoff
from kinesuit.link.wire import messages as m
from kinesuit.link.wire.framing import Frame
from kinesuit.link.wire.interpreter import Interpreter

LEVEL = m.Orientations(1 << 3, bytes.fromhex("fff77fff07"))


def times(frames):
    interpreter = Interpreter()
    return [
        event.time for time_us, *batch in frames for event in interpreter.interpret(Frame(0, time_us, batch))
    ]


def test_time_runs_on_across_the_wrap():
    assert times([(2**32 - 10_000, LEVEL), (0, LEVEL), (10_000, LEVEL)]) == [
        4294.957296,
        4294.967296,
        4294.977296,
    ]


@pytest.mark.parametrize("announcement", [[m.Restarted()], []])
def test_time_does_not_go_back_when_the_device_reboots(announcement):
    assert times([(90_000_000, LEVEL), (500, *announcement), (10_500, LEVEL)]) == [90, 90.01]


def test_health_names_a_sensor_for_the_frame_that_it_is_in():
    interpreter = Interpreter()
    assert interpreter.interpret(Frame(0, 0, [LEVEL])) == [Orientations(0, {"sensor_3": (1, 0, 0, 0)})]
    condition = m.Condition.PRESENT | m.Condition.GYRO_CLIPPED
    health = m.Health(3, m.Segment.HEAD, m.Chip.LSM6DSV, condition, 120, 2)
    assert interpreter.interpret(Frame(1, 2_000_000, [m.Takeoff(3, 1_900_000, 1_950_000), health])) == [
        Health(2, "head", "lsm6dsv", True, 120, 2, faults=frozenset({"gyro_clipped"})),
        Takeoff(1.9, "head", 1.95),
    ]


def test_values_from_newer_firmware_are_taken_as_unknown():
    frame = Frame(0, 0, [m.Health(200, 99, 99, 0xC001, 0, 0), m.Landing(200, 0, 0, float("nan"))])
    assert Interpreter().interpret(frame) == [Health(0, "sensor_200"), Landing(0, "sensor_200", 0, None)]
