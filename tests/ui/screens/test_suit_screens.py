"""Setting up and the doctor, from the menu, on a hub that reads modelled chips behind a pseudo-terminal."""

import math
from contextlib import closing

import pytest

from harness.bus import telling_the_time
from kinesuit.link.segments import Segment
from kinesuit.link.wire import messages as m
from kinesuit.selftest.examiner import Examiner
from kinesuit.sim.chips.mpu import Mpu6050
from kinesuit.sources.choice import SourceChoice
from kinesuit.ui.screens.menu import open_menu
from kinesuit.ui.screens.suit.doctor import DoctorScreen
from kinesuit.ui.screens.suit.setup import SetupScreen, StepsScreen

SET_UP, DOCTOR, PLACE = (330, 544), (520, 544), (640, 260)
HEAD, LEFT_SHANK, GO_ON = (950, 220), (640, 430), (970, 593)
WORN_ON = {0: "left shank", 3: "head"}


class Stranger(Mpu6050):
    ID = 0x75


@pytest.fixture
def bench(need, window):
    """Its wearer shakes whatever the screen says."""
    need("g++")
    wired = pytest.importorskip("kinesuit.selftest.wired_bench", exc_type=ImportError)
    screens = []

    def felt(sensor, time):
        top = screens and window.top
        shaken = isinstance(top, StepsScreen) and top.run.lines[-1] == f"Shake your {WORN_ON.get(sensor)}."
        return shaken * 4 * math.sin(15 * time), *wired.FELT[1:]

    with closing(wired.WiredBench("hub", felt)) as bench:
        window.open(menu := open_menu(window, SourceChoice(bench.port)))
        screens.append(menu)
        yield bench
        screens.clear()


def click(user, place, until):
    user.point(*place)
    user.do("click", 1, until=until)


def start_placing(window, user):
    click(user, SET_UP, lambda: isinstance(window.top, SetupScreen))
    click(user, PLACE, lambda: isinstance(window.top, StepsScreen) and window.top.run.waiting)
    return window.top.run


def test_the_doctor_names_each_chip_and_one_that_has_no_driver(window, user, bench):
    def rows():
        found = isinstance(window.top, DoctorScreen) and window.top.diagnosis
        return [(row[0], row[1], row[-1]) for row in found.rows] if found else []

    bench.suit.switch.channels[2].append(Stranger(telling_the_time))
    click(user, DOCTOR, lambda: len(rows()) == 3)
    assert rows() == [
        ("sensor_0", "icm45686", "none"),
        ("sensor_3", "lsm6dsv", "none"),
        ("sensor_4", "id 0x75 at 0x68", "no driver"),
    ]
    assert "id 0x75 in register 0x75, at address 0x68" in window.top.diagnosis.advice[0]


def test_sensors_are_placed_by_shaking_and_stored(window, user, bench):
    run = start_placing(window, user)
    click(user, HEAD, lambda: run.segments == {Segment.HEAD})
    click(user, LEFT_SHANK, lambda: len(run.segments) == 2)
    click(user, GO_ON, lambda: run.waiting and run.lines[-1].startswith("Placing"))
    user.do("key", "Return", until=lambda: run.finished)
    assert run.problem == ""
    with closing(Examiner(bench.port)) as board:
        board.command(m.Reset, m.ResetKind.STORED)
        assert [board.setting(m.Setting.SEGMENT, n) for n in WORN_ON] == [
            m.Segment.LEFT_SHANK,
            m.Segment.HEAD,
        ]


def test_escape_in_the_middle_of_a_step_stores_nothing_and_frees_the_port(window, user, bench):
    run = start_placing(window, user)
    run.segments.add(Segment.TRUNK)  # which nobody shakes
    click(user, GO_ON, lambda: run.waiting and run.lines[-1].startswith("Placing"))
    user.do("key", "Return", until=lambda: run.lines[-1] == "Shake your trunk.")
    user.do("key", "Escape", until=lambda: isinstance(window.top, SetupScreen))
    with closing(Examiner(bench.port)) as board:
        assert [board.setting(m.Setting.SEGMENT, n) for n in WORN_ON] == [m.Segment.NONE] * 2
