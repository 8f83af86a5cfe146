"""Rebooting, and what survives it. Only what a suit is least likely to use is changed, in case of a cut."""

from kinesuit.link.wire import messages as m
from kinesuit.selftest.check import check, expect, expect_equal
from kinesuit.selftest.examiner import Examiner

_RATE = m.Setting.RATE
_SPARE_SENSOR = 15
_CALIBRATION = ((0.125, 0, 0.25), (0.5, 0, -0.25), (1, 1.25, 1), (30, -10, 5), (1, 0.25, 0, 0, 1, 0, 0, 0, 2))


@check("A reboot ends injection, and forgets what was not stored")
def reboot(board: Examiner) -> None:
    board.command(m.Reset, m.ResetKind.STORED)
    stored = board.calibration(_SPARE_SENSOR)
    board.command(m.Calibration, _SPARE_SENSOR, *_CALIBRATION)
    board.port.write(b"junk\0")
    board.command(m.Inject, 0)
    board.reboot()
    expect(not board.device.hello().injecting, "it is still ignoring its chips")
    expect_equal("its count of damaged frames", board.counters().bad_frames, 0)
    expect(board.calibration(_SPARE_SENSOR) == stored, "a calibration that was never stored is in force")


@check("What was stored last is in force after a reboot", "storage")
def stored_last(board: Examiner) -> None:
    board.command(m.Calibration, _SPARE_SENSOR, *_CALIBRATION)
    board.command(m.Configure, m.Setting.RAW, 0, 1)
    for rate in (101, 102, 103):  # through both slots and back to the first
        board.command(m.Configure, _RATE, 0, rate)
        board.command(m.Store)
    board.command(m.Configure, _RATE, 0, 104)
    board.reboot()
    expect_equal("the stored rate", board.setting(_RATE), 103)
    expect(not board.setting(m.Setting.RAW), "raw samples are still on, though that is never stored")
    expect(board.calibration(_SPARE_SENSOR) == _CALIBRATION, "a stored calibration came back changed")


@check("Going back to the defaults leaves storage alone", "storage")
def defaults(board: Examiner) -> None:
    board.command(m.Configure, _RATE, 0, 101)
    board.command(m.Store)
    for kind, rate in ((m.ResetKind.DEFAULTS, 100), (m.ResetKind.STORED, 101)):
        board.command(m.Reset, kind)
        expect_equal(
            f"after a reset to the {kind.name.lower()} settings, the rate", board.setting(_RATE), rate
        )
