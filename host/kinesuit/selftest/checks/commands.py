"""The handshake, and commands right and wrong."""

import math
from typing import Any

from kinesuit.errors import KinesuitError
from kinesuit.link.wire import messages as m
from kinesuit.link.wire.framing import Encoder
from kinesuit.selftest.check import CheckFailedError, check, expect, expect_equal
from kinesuit.selftest.examiner import Examiner

_ZERO, _ONES, _UNIT = (0, 0, 0), (1, 1, 1), (1, 0, 0, 0, 1, 0, 0, 0, 1)


def _expect_refusal(board: Examiner, what: str, reason: str, *command: Any) -> None:
    try:
        board.command(*command)
    except KinesuitError as error:
        expect(reason in str(error), f"{what} should be refused as '{reason}', but {error}")
    else:
        raise CheckFailedError(f"{what} was accepted")


@check("It says what it is")
def hello(board: Examiner) -> None:
    identity = board.device.hello()
    expect(identity.board != m.Board.UNKNOWN, "it does not say what board it runs on")
    expect(
        identity.revision == m.FIRMWARE_REVISION,
        f"its firmware is revision {identity.revision}, not {m.FIRMWARE_REVISION}: run `kinesuit flash`",
    )
    expect_equal("its most sensors", identity.max_sensors, m.MAX_SENSORS)
    expect(not identity.injecting, "it says that it is ignoring its chips")
    for needed in (
        m.Capability.ORIENTATIONS,
        m.Capability.JUMPS,
        m.Capability.INJECTION,
        m.Capability.STORAGE,
    ):
        expect(identity.capabilities & needed, f"it does not offer {str(needed.name).lower()}")


@check("With nothing to say, it sends heartbeats")
def heartbeats(board: Examiner) -> None:
    board.command(m.Inject, 0)
    quiet_from = len(board.frames)
    board.wait_for("two heartbeats", lambda: sum(not f.messages for f in board.frames[quiet_from:]) >= 2)


@check("Each setting takes its whole range and no more")
def ranges(board: Examiner) -> None:
    for setting, limits in m.LIMITS.items():
        name = f"the setting {setting.name.lower()}"
        expect_equal(f"the default of {name}", board.setting(setting), limits.default)
        for value in (limits.lowest, limits.highest):
            board.command(m.Configure, setting, 0, value)
            expect_equal(f"once set, {name}", board.setting(setting), value)
        beyond = limits.highest + 1
        _expect_refusal(board, f"{beyond} for {name}", "out of range", m.Configure, setting, 0, beyond)
        expect_equal(f"after a refusal, {name}", board.setting(setting), limits.highest)
        board.command(m.Configure, setting, 0, limits.default)


@check("A segment belongs to one sensor")
def one_sensor_a_segment(board: Examiner) -> None:
    for sensor in (3, 9):
        board.command(m.Configure, m.Setting.SEGMENT, sensor, m.Segment.HEAD)
    on_head = [sensor for sensor in (3, 9) if board.setting(m.Setting.SEGMENT, sensor) == m.Segment.HEAD]
    expect_equal("the list of sensors on the head", on_head, [9])


@check("A wrong command is refused, with its reason")
def refusals(board: Examiner) -> None:
    board.command(m.Inject, 0)  # so that no sensor is present
    not_a_number, flat = (
        ((math.nan, 0, 0), _ZERO, _ONES, _ZERO, _UNIT),
        (_ZERO, _ZERO, _ONES, _ZERO, (0,) * 9),
    )
    _expect_refusal(board, "an unknown setting", "unsupported", m.Configure, 200, 0, 1)
    _expect_refusal(board, "a 17th sensor", "no such sensor", m.Configure, m.Setting.SEGMENT, 16, 1)
    _expect_refusal(board, "a gyro bias that is no number", "out of range", m.Calibration, 0, *not_a_number)
    _expect_refusal(board, "a field matrix of zeros", "out of range", m.Calibration, 0, *flat)
    _expect_refusal(board, "calibrating an absent sensor", "no such sensor", m.Calibrate, 1)
    _expect_refusal(board, "an unknown kind of reset", "out of range", m.Reset, 9)
    expect(board.calibration(0) == (_ZERO, _ZERO, _ONES, _ZERO, _UNIT), "a refused calibration was kept")


@check("A newer host's messages are skipped or answered")
def newer_host(board: Examiner) -> None:
    unknown_message, unknown_command = bytes([100, 3, 1, 2, 3]), bytes([250, 2, 7, 0])
    longer_query = bytes([m.Query.ID, 6, 8, 0, m.Setting.RATE, 0, 9, 9])
    sent_at = len(board.frames)
    board.port.write(Encoder().frame(unknown_message + unknown_command + longer_query))
    board.wait_for(
        "the answer to a query with more fields",
        lambda: m.Ack(8, m.Result.OK, 100) in board.messages(m.Ack, sent_at),
    )
    refused = m.Ack(7, m.Result.UNSUPPORTED, 0) in board.messages(m.Ack, sent_at)
    expect(refused, "an unknown command was not answered as unsupported")
