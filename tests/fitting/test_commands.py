"""The commands themselves, on a hub that reads modelled chips behind a pseudo-terminal."""

import math
from contextlib import closing

import pytest
from click.testing import CliRunner

import kinesuit
from kinesuit import cli
from kinesuit.cli.terminal.setup_narrator import TerminalNarrator
from kinesuit.link.settings import DEFAULTS, to_wire
from kinesuit.link.wire import messages as m
from kinesuit.selftest.examiner import Examiner

BIAS = 0.02  # rad/s
WORN_ON = {0: "left shank", 3: "head"}


@pytest.fixture
def bench(need, monkeypatch):
    """Its wearer shakes whatever they were last told to."""
    need("g++")
    wired = pytest.importorskip("kinesuit.selftest.wired_bench", exc_type=ImportError)
    told, say = [""], TerminalNarrator.say
    monkeypatch.setattr(TerminalNarrator, "say", lambda self, text: told.append(text) or say(self, text))

    def felt(sensor, time):
        shaken = told[-1] == f"Shake your {WORN_ON.get(sensor)}."
        return BIAS + shaken * 4 * math.sin(15 * time), *wired.FELT[1:]

    with closing(wired.WiredBench("hub", felt)) as bench:
        yield bench


def run(*arguments, typed=""):
    return CliRunner().invoke(cli.kinesuit, arguments, input=typed)


def settings_of(bench):
    with closing(Examiner(bench.port)) as host:
        return [(setting, host.device.command(m.Query, setting, 0)) for setting, _ in to_wire(DEFAULTS)]


def test_setup_calibrates_and_places_the_sensors_of_a_board_that_has_just_started(bench):
    done = run("setup", "gyro", "place", "--source", bench.port, typed="\nHead, left shank\n\n")
    assert done.exit_code == 0, done.exception
    assert "Found 2 sensors" in done.output
    with closing(Examiner(bench.port)) as host:
        host.command(m.Reset, m.ResetKind.STORED)
        for sensor, segment in {0: m.Segment.LEFT_SHANK, 3: m.Segment.HEAD}.items():
            assert host.device.command(m.Query, m.Setting.SEGMENT, sensor) == segment
            host.command(m.QueryCalibration, sensor)
            assert host.device.reply(m.Calibration).gyro_bias == pytest.approx((BIAS, 0, 0), abs=0.002)


@pytest.mark.parametrize("source", ["simulated", "walk.csv"])
def test_setup_says_that_it_needs_a_real_board(source):
    assert "needs a real board" in str(run("setup", "--source", source).exception)


def test_what_one_command_sets_does_not_reach_the_next(bench):
    at_power_on = settings_of(bench)
    run("doctor", "--source", bench.port, "--seconds", "0.1", "--filter", "gyro-free", "--rate", "50")
    assert settings_of(bench) != at_power_on
    kinesuit.connect(bench.port).close()
    assert settings_of(bench) == at_power_on
