"""From a node's Status to what the screens say of it."""

from dataclasses import replace

import pytest

from kinesuit.coach.exercise import library
from kinesuit.coach.lesson.plan import Plan
from kinesuit.coach.lesson.script import expected_seconds
from kinesuit.link.wire import messages as m
from kinesuit.link.wire.framing import Decoder, Encoder
from kinesuit.link.wire.interpreter import Interpreter
from kinesuit.sources import power


def health(*before, segment=m.Segment.LEFT_THIGH):
    interpreter, encoder = Interpreter(), Encoder()
    last = m.Health(0, segment, m.Chip.ICM45686, m.Condition.PRESENT, 100, 0)
    frames = Decoder().feed(b"".join(encoder.encode([message]) for message in (*before, last)))
    return [event for frame in frames for event in interpreter.interpret(frame)][-1]


@pytest.mark.parametrize(("millivolts", "charge"), [(3000, 0), (3650, 0.135), (3800, 0.5), (4300, 1)])
def test_voltage_gives_charge(millivolts, charge):
    assert health(m.Status(millivolts, 300, 0)).battery == pytest.approx(
        (millivolts / 1000, charge, charge * 7200)
    )


def test_what_is_not_measured_is_not_shown_and_raises_no_warning():
    for unknown in (health(), health(m.Status(3500, 500, 40), m.Restarted())):
        assert (unknown.battery, power.summary([unknown]), power.shortfall([unknown], 1e9)) == (None, "", "")
    assert not power.shortfall([health(m.Status(3500, 0, 0))], 1e9)


def test_the_lowest_battery_and_rate_are_named():
    full, low = health(m.Status(4200, 500, 0), segment=m.Segment.TRUNK), health(m.Status(3600, 500, 42))
    assert power.summary([full, low]) == "battery 7% · overloaded"
    assert [*map(power.brief, (low, health(m.Status(3800, 500, 42))))] == ["battery 7%", "slowed to 42 Hz"]
    assert power.needs_notice(low) and not power.needs_notice(full)


def test_a_battery_is_weighed_against_the_lessons_length():
    exercise = library.listing().exercises[0]
    sensors = [health(m.Status(3600, 500, 0))]  # 14 minutes
    short, long = (expected_seconds(Plan(replace(exercise, sets=sets, repetitions=20))) for sets in (1, 20))
    assert 20 * exercise.motion.duration < short < 14 * 60 < long
    assert not power.shortfall(sensors, short)
    assert "Charge first: left thigh. The battery has about 14 min left" in power.shortfall(sensors, long)
