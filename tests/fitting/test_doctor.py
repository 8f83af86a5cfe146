import re
from queue import SimpleQueue

import pytest
from click.testing import CliRunner

from kinesuit import Health, Link, RawSample
from kinesuit.cli import kinesuit
from kinesuit.fitting.checkup import Checkup
from kinesuit.link.merge import discovery
from kinesuit.link.recording.writer import write_recording
from kinesuit.link.segments import Segment
from kinesuit.link.settings import RAW_FOR_SETUP
from kinesuit.link.transports import Transport
from kinesuit.link.wire import messages as m
from kinesuit.link.wire.framing import Decoder, Encoder
from kinesuit.motion.making.sequence import glide
from kinesuit.motion.pose import Pose
from kinesuit.sim.wearer import Imus, VirtualSuit


def doctor(*arguments):
    return CliRunner().invoke(kinesuit, ["doctor", *map(str, arguments)], env={"COLUMNS": "140"})


def test_it_shows_each_sensors_rate_and_noise_and_advises_on_a_noisy_one(tmp_path):
    recording = VirtualSuit([Segment.HEAD, Segment.TRUNK], Imus(rate=100)).record(glide(Pose(), Pose(), 1.6))
    noisy = recording.sensor_indices == recording.sensors.index("trunk")
    recording.readings[noisy, 3:6] += [[0.5], [-0.5]] * (noisy.sum() // 2) + [[0]] * (noisy.sum() % 2)
    write_recording(tmp_path / "still.csv", recording.samples(), magnetometer=True)
    shown = doctor("--source", tmp_path / "still.csv", "--firmware", "node-cpython").output
    assert re.search(r"head +injected \+ mag +100 Hz +0 +0\.\d\d °/s +0\.0\d\d m/s² +none", shown)
    assert re.search(r"trunk .* 0\.(49|50)\d m/s²", shown)
    assert "trunk is noisy" in shown and "head is noisy" not in shown


def test_with_no_board_it_says_what_to_do_and_simulates_nothing(monkeypatch):
    monkeypatch.setattr(discovery, "find_ports", list)
    assert "kinesuit flash" in str(doctor().exception)


@pytest.mark.parametrize(("gravity", "suspected"), [(9.8, False), (4.9, True)])
def test_five_samples_a_second_show_noise_and_an_lsm6dso32(gravity, suspected):
    checkup, health = Checkup(), Health(0, "head", "lsm6dso")
    checkup.add(RawSample(n / 5, "head", (0, 0, 0), (0, 0, gravity + (-1) ** n * 0.01)) for n in range(20))
    assert checkup.noise(health) == pytest.approx((0, 0.01 / 3**0.5), abs=0.001)
    assert any("LSM6DSO32" in line for line in checkup.advice(health)) == suspected


def test_a_hub_with_the_released_firmware_is_asked_for_every_sample_instead():
    class Released(Transport):
        name, asked, answers = "the hub", [], SimpleQueue()

        def write(self, data):
            ((command,),) = (frame.messages for frame in Decoder().feed(data))
            self.asked.append(command.value)
            result = m.Result.OUT_OF_RANGE if command.value > 1 else m.Result.OK
            self.answers.put(Encoder().encode([m.Ack(command.token, result, 0)]))

        def read(self):
            return self.answers.get()

        def interrupt(self):
            self.answers.put(b"")

        close = interrupt

    with Link(Released()) as link:
        link.configure(raw=RAW_FOR_SETUP)
    assert Released.asked == [2, 1]


def test_only_recent_losses_count_against_the_link():
    checkup, verdicts = Checkup(), []
    for second, lost in enumerate([1, 1, 5, 5, 5, 5]):
        checkup.count_losses(second, lost)
        verdicts.append(checkup.losing_frames)
    assert verdicts == [False, False, True, True, True, False]
