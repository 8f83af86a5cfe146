"""Firmware that is reading chips: a board's own, or modelled ones."""

import time

import numpy as np

from kinesuit.link.events import Health, Orientations
from kinesuit.link.settings import RAW_FOR_SETUP
from kinesuit.link.wire import messages as m
from kinesuit.selftest.check import CheckSkippedError, check, expect, expect_equal, expect_near
from kinesuit.selftest.examiner import Examiner


def _next_reports(board: Examiner, count: int) -> list[Orientations]:
    seen = len(board.events)
    board.wait_for("orientations", lambda: len(board.heard(Orientations, seen)) >= count)
    return board.heard(Orientations, seen)


def _wait_until_told(board: Examiner, sensor: str, present: bool) -> None:
    board.wait_for(
        f"it to say that {sensor} is {'present' if present else 'absent'}",
        lambda: (
            [health.present for health in board.heard(Health) if health.sensor == sensor][-1:] == [present]
        ),
    )


def _longest_gap_ms(reports: list[Orientations]) -> float:
    return float(np.diff([report.time for report in reports]).max(initial=0)) * 1000


@check("Reports come at the rate that was set", "sensors")
def rates(board: Examiner) -> None:
    for rate in (25, 100):
        board.command(m.Configure, m.Setting.RATE, 0, rate)
        gap = np.median(np.diff([report.time for report in _next_reports(board, rate // 2)]))
        expect_near("the rate of reports", 1 / max(float(gap), 1e-6), rate, rate / 10, "Hz")


@check("Every sensor feels gravity, and loses no samples", "sensors")
def gravity(board: Examiner) -> None:
    board.device.hello()
    before, first_frame = {health.sensor: health for health in board.messages(m.Health)}, len(board.frames)
    board.command(m.Configure, m.Setting.RAW, 0, RAW_FOR_SETUP)
    _next_reports(board, 100)
    board.device.hello()
    for number, health in {health.sensor: health for health in board.messages(m.Health)}.items():
        if number in before and before[number].condition & m.Condition.PRESENT:
            felt = [s.accel for s in board.messages(m.Sample, first_frame) if s.sensor == number]
            expect(felt, f"sensor {number} sent no raw sample")
            strength = float(np.median(np.linalg.norm(felt, axis=1)))
            expect_near(f"gravity, as sensor {number} feels it lying still,", strength, 9.81, 2, "m/s²")
            lost = (health.lost_samples - before[number].lost_samples) & 0xFFFF
            expect(not lost, f"sensor {number} lost {lost} samples in a second: check its cable")


@check("A sensor that is absent from the start is reported so")
def absent(board: Examiner) -> None:
    board.device.hello()
    spare = set(range(8, 16)) - {health.sensor for health in board.messages(m.Health)}
    if not spare:
        raise CheckSkippedError("no sensor number is free")
    board.command(m.Configure, m.Setting.SEGMENT, min(spare), m.Segment.LEFT_SHANK)
    _wait_until_told(board, "left_shank", present=False)


@check("A sensor joins, leaves and rejoins while the others carry on", "wires")
def plugs(board: Examiner) -> None:
    board.command(m.Configure, m.Setting.SEGMENT, 2, m.Segment.LEFT_SHANK)
    lost, start = board.device.decoder.lost_frames, len(board.events)
    for plugged in (True, False, True):
        board.bench.plug(2, plugged)
        _wait_until_told(board, "left_shank", plugged)
        reported = any("left_shank" in report.quaternions for report in _next_reports(board, 5))
        expect(reported or not plugged, "a sensor that had joined was not reported")
        expect(plugged or not reported, "a sensor that had left was still reported")
    others = [report for report in board.heard(Orientations, start) if "sensor_3" in report.quaternions]
    expect(others, "its neighbour was not reported")
    expect_near("the longest gap in its neighbour's reports", _longest_gap_ms(others), 10, 40, "ms")
    expect_equal("the number of lost frames", board.device.decoder.lost_frames - lost, 0)


@check("A chip that holds SDA low is cleared and counted", "wires")
def jammed_bus(board: Examiner) -> None:
    before, chip = board.counters().bus_faults, board.bench.suit.imus[3]
    chip.holds_sda = True
    board.wait_for("it to clear the bus", lambda: not chip.holds_sda)
    reported = any("sensor_3" in report.quaternions for report in _next_reports(board, 5))
    expect(reported, "the chip was not read again")
    expect_equal("the number of bus faults", board.counters().bus_faults - before, 1)


@check("8 kB at once does not stop the reports", "sensors")
def flood(board: Examiner) -> None:
    start = len(board.events)
    _next_reports(board, 1)
    board.port.write(bytes(range(256)) * 32)
    board.device.hello()
    _next_reports(board, 5)
    gap = _longest_gap_ms(board.heard(Orientations, start))
    expect(gap < 250, f"the reports stopped for {gap:.0f} ms")


@check("A host that stalls for 2 s costs no sensor a sample", "sensors")
def stall(board: Examiner) -> None:
    def losses() -> dict[str, int]:
        board.device.hello()  # its answer comes behind all that was waiting
        return {health.sensor: health.lost_samples for health in board.heard(Health) if health.present}

    before = losses()
    board.port.reading.clear()
    time.sleep(2)
    board.port.reading.set()
    after = losses()
    _next_reports(board, 5)
    for sensor, lost in before.items():
        expect_equal(f"the number of samples that {sensor} lost", after[sensor] - lost, 0)
