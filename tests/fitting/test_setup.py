"""`kinesuit setup` against real firmware, with a simulated person who does what it says."""

import numpy as np
import pytest

from kinesuit import KinesuitError, Link
from kinesuit.fitting.setup import Setup
from kinesuit.fitting.stored_calibration import corrected, read_calibration
from kinesuit.link.events import RawSample
from kinesuit.link.firmware import open_firmware
from kinesuit.link.segments import Segment
from kinesuit.link.wire import messages as m
from kinesuit.motion import quaternion
from kinesuit.sim.wearer import EARTH_FIELD, GRAVITY

RATE = 50
WORN_ON = [Segment.LEFT_THIGH, Segment.HEAD, Segment.LEFT_SHANK]
SIDES = quaternion.between(
    np.vstack([np.eye(3), -np.eye(3), [[1, 1, 1], [-1, 1, 0], [0, -1, 1], [1, -1, -1]]]), quaternion.Z
)


class Person(Link):
    """Both the narrator's listener and the sensors: each look at the link lets a tenth of a second pass."""

    def __init__(self, storage):
        super().__init__(open_firmware("node-cpython", storage))
        self.random = random = np.random.default_rng(3)
        self.mountings = quaternion.normalise(random.normal(size=(3, 4)))
        self.bias, self.offset, self.hard_iron = random.normal(size=(3, 3, 3)) * [[[0.03]], [[0.3]], [[40]]]
        self.gain = random.uniform(0.95, 1.05, (3, 3))
        self.soft_iron = np.array([[1.15, 0.1, 0], [0.1, 0.9, -0.05], [0, -0.05, 1]])
        self.heard, self.tick, self.since, self.tremor, self.tumble = (
            [""],
            0,
            0,
            0,
            np.array([0.9, 0.53, 1.3]),
        )
        (self.device,) = self.devices()
        self.device.command(m.Inject, 0)
        self.events()

    def say(self, text):
        self.heard.append(text)
        self.since = self.tick

    wait_until_ready = say

    def keep_going(self):
        pass

    def show_progress(self, share, note):
        assert 0 <= share <= 1

    def events(self, timeout=0):
        for _ in range(RATE // 10):
            self.tick += 1
            now_us = self.tick * 1_000_000 // RATE
            samples = [m.Sample(n, n != 1, now_us, *self.reading(n, *self.movement(n))) for n in range(3)]
            self.device.send([*samples, m.Advance(now_us)])
        self.device.command(m.Query, m.Setting.RATE, 0)
        return super().events()

    def movement(self, number):
        told, seconds = self.heard[-1], (self.tick - self.since) / RATE
        if told.startswith("Accelerometers"):
            return SIDES[int(seconds / 2) % len(SIDES)], 0
        if told.startswith("Magnetometers"):
            return quaternion.multiply(*quaternion.about(np.eye(3), self.tumble * seconds)), 1
        segment = WORN_ON[number]
        shaken = segment.label in told or (segment is Segment.LEFT_SHANK and "left thigh" in told)
        return quaternion.IDENTITY, (4 if shaken else self.tremor) * np.sin(15 * seconds)

    def reading(self, number, turn, rate):
        to_sensor = quaternion.inverse(quaternion.multiply(turn, self.mountings[number]))
        gyro = self.bias[number] + rate
        accel = quaternion.rotate(to_sensor, GRAVITY) * self.gain[number] + self.offset[number]
        x, y, z = self.soft_iron @ quaternion.rotate(to_sensor, EARTH_FIELD)
        field = self.hard_iron[number] + (
            (y, x, -z) if number == 2 else (x, y, z)
        )  # one is soldered face down
        return map(
            tuple, np.array([gyro, accel, field]) + self.random.normal(size=(3, 3)) * [[0.002], [0.02], [0.4]]
        )


@pytest.fixture
def person(tmp_path):
    with Person(tmp_path) as person:
        yield person


def power_cycle(person):
    person.device.command(m.Reset, m.ResetKind.STORED)
    person.device.command(m.Inject, person.tick * 1_000_000 // RATE)
    person.events()


def test_the_three_calibrations_are_stored_and_take_out_each_chips_errors(person):
    setup = Setup(person, person)
    setup.calibrate_gyros()
    setup.calibrate_accelerometers()
    setup.calibrate_magnetometers()
    power_cycle(person)
    for number in range(3):
        calibration = read_calibration(person, f"sensor_{number}")
        readings = [person.reading(number, turn, 0) for turn in SIDES]
        samples = [corrected(RawSample(0, "", *reading), calibration) for reading in readings]
        assert calibration.gyro_bias == pytest.approx(person.bias[number], abs=1e-3)
        assert np.linalg.norm([s.accel for s in samples], axis=1) == pytest.approx(9.81, abs=0.08)
        if number != 1:
            sensors = quaternion.multiply(SIDES, person.mountings[number])
            north = quaternion.normalise(quaternion.rotate(sensors, [s.field for s in samples]))
            assert np.degrees(np.arccos(north @ quaternion.normalise(EARTH_FIELD))).max() < 2


def test_shaking_places_each_sensor_though_a_thigh_shakes_its_shank(person):
    Setup(person, person).assign(WORN_ON)
    power_cycle(person)
    stored = [person.device.command(m.Query, m.Setting.SEGMENT, number) for number in range(3)]
    assert stored == [m.Segment[segment.name] for segment in WORN_ON]
    assert "Shake your left shank." in person.heard


def test_placing_one_sensor_leaves_the_others_where_they_are(person):
    for number, segment in enumerate([m.Segment.HEAD, m.Segment.TRUNK, m.Segment.PELVIS]):
        person.device.command(m.Configure, m.Setting.SEGMENT, number, segment)
    Setup(person, person).assign([Segment.LEFT_SHANK])
    power_cycle(person)
    stored = [person.device.command(m.Query, m.Setting.SEGMENT, number) for number in range(3)]
    expected = [m.Segment.HEAD, m.Segment.TRUNK, m.Segment.PELVIS]
    expected[WORN_ON.index(Segment.LEFT_SHANK)] = m.Segment.LEFT_SHANK
    assert stored == expected


def test_sensors_that_never_keep_still_are_named_and_nothing_is_stored(person, tmp_path):
    person.tremor = 0.2
    with pytest.raises(KinesuitError, match="sensor_0, sensor_1, sensor_2 never kept still"):
        Setup(person, person).calibrate_gyros()
    assert list(tmp_path.glob("settings*")) == []


def test_turning_about_one_axis_is_not_taken_for_a_magnetometer_calibration(person):
    person.tumble = np.array([0, 0, 1.0])
    with pytest.raises(KinesuitError, match="did not see enough directions"):
        Setup(person, person).calibrate_magnetometers()
    assert read_calibration(person, "sensor_0").field_offset == (0, 0, 0)
