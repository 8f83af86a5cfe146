"""Injected recordings whose right answers follow from physics."""

import numpy as np

from kinesuit.link.events import Health, Landing, Orientations, Takeoff
from kinesuit.link.segments import STANDARD_SEGMENTS, Segment
from kinesuit.link.wire import messages as m
from kinesuit.motion import quaternion
from kinesuit.selftest.check import check, expect, expect_equal, expect_near
from kinesuit.selftest.examiner import Examiner
from kinesuit.sim.known_movements import jumping, turning
from kinesuit.sim.wearer import VirtualSuit

# `jumping` leaves the floor at 2 m/s.
_TAKEOFF_SECONDS, _LANDING_SECONDS, _HEIGHT_METRES = 0.94, 1.345, 2**2 / (2 * 9.81)


@check("A turn is followed at 25, 100 and 1,000 samples a second")
def turns(board: Examiner) -> None:
    for rate in (25, 100, 1000):
        times = np.arange(rate * 3 // 2) / rate
        truth = quaternion.about(quaternion.normalise([1, 2, 3]), times * 0.5)
        board.start_injection(turning(truth, rate, "left_thigh")).run()
        reports = [report for report in board.heard(Orientations) if "left_thigh" in report.quaternions]
        expect_equal(f"at {rate} Hz, the number of reports", len(reports), len(times))
        lateness = np.abs([report.time for report in reports] - times).max()
        expect_near(f"at {rate} Hz, the worst error in a report's time", lateness * 1e6, 0, 2, "µs")
        found = np.array([report.quaternions["left_thigh"] for report in reports])
        error = np.degrees(quaternion.angle(quaternion.relative(found, truth))).max()
        expect_near(f"at {rate} Hz, the worst error in orientation", error, 0, 1.5, "degrees")
        board.device.hello()
        expect_equal(
            "the rate that it measured", [health.rate for health in board.heard(Health)][-1:], [rate]
        )


@check("Ten sensors keep their own names and tilts")
def ten_sensors(board: Examiner) -> None:
    recording = VirtualSuit(STANDARD_SEGMENTS).record(jumping())
    board.start_injection(recording.where(recording.times < 0.1)).run()
    expect(board.heard(Orientations), "no orientation came")
    first = board.heard(Orientations)[0]
    for sample in recording.where(recording.times == recording.times[0]).samples():
        expect(sample.sensor in first.quaternions, f"the first report has no {sample.sensor}")
        up = quaternion.rotate(first.quaternions[sample.sensor], quaternion.normalise(sample.accel))
        tilt = np.degrees(np.arccos(min(up[2], 1)))
        expect_near(f"the error in the tilt of {sample.sensor}", tilt, 0, 0.6, "degrees")


def _jump_seen(board: Examiner, pause: float) -> tuple[Takeoff, Landing]:
    """A node that pauses at take-off finds the samples in its chip's FIFO, and reports them all at once."""
    recording = VirtualSuit([Segment.TRUNK]).record(jumping())
    board.start_injection(recording)
    for time, _, gyro, accel, _ in recording.samples():
        now_us = round(time * 1e6)
        report = [] if 0 < time - (_TAKEOFF_SECONDS - 0.05) < pause else [m.Advance(now_us)]
        board.device.send([m.Sample(0, False, now_us, gyro, accel, (0, 0, 0)), *report])
    board.device.hello()
    takeoffs, landings = board.heard(Takeoff), board.heard(Landing)
    expect_equal("the number of take-offs in one jump", len(takeoffs), 1)
    expect_equal("the number of landings in one jump", len(landings), 1)
    return takeoffs[0], landings[0]


@check("A jump is announced once, and a pause of 100 ms in it changes nothing")
def jump(board: Examiner) -> None:
    takeoff, landing = _jump_seen(board, pause=0)
    expect_equal("the sensor that jumped", takeoff.sensor, "trunk")
    late = takeoff.detected - _TAKEOFF_SECONDS
    expect(late < 0.05, f"the jump was announced {late * 1000:.0f} ms after take-off, and 50 is the most")
    # The detector allows for toes, which leave the floor late and meet it early. This jumper has none.
    expect_near("the time of take-off", landing.takeoff, _TAKEOFF_SECONDS, 0.05, "s")
    expect_near("the time of landing", landing.time, _LANDING_SECONDS, 0.05, "s")
    expect_near("the jump's height", landing.height or 0, _HEIGHT_METRES, 0.06, "m")
    expect(_jump_seen(board, pause=0.1) == (takeoff, landing), "the pause changed the jump's times or height")
