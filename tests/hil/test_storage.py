"""Rebooting, and what survives it. Only what a suit is least likely to use is changed, in case of a cut."""

from kinesuit.link.wire import messages as m

SPARE_SENSOR = 15
CALIBRATION = ((0.125, 0, 0.25), (0.5, 0, -0.25), (1, 1.25, 1), (30, -10, 5), (1, 0.25, 0, 0, 1, 0, 0, 0, 2))


def test_a_reboot_ends_injection_and_forgets_what_was_not_stored(host):
    stored = host.stored_state()
    host.command(m.Calibration, SPARE_SENSOR, *CALIBRATION)
    host.port.write(b"junk\0")
    host.command(m.Inject, 0)
    host.reboot()
    assert (host.device.hello().injecting, host.counters().bad_frames) == (0, 0)
    assert (m.Calibration, SPARE_SENSOR, *host.calibration(SPARE_SENSOR)) in stored


def test_what_was_stored_last_is_in_force_after_a_reboot(storing_host):
    host = storing_host
    host.command(m.Calibration, SPARE_SENSOR, *CALIBRATION)
    host.command(m.Configure, m.Setting.RAW, 0, 1)
    for rate in (101, 102, 103):  # through both slots and back to the first
        host.command(m.Configure, m.Setting.RATE, 0, rate)
        host.command(m.Store)
    host.command(m.Configure, m.Setting.RATE, 0, 104)
    host.reboot()
    assert host.command(m.Query, m.Setting.RATE, 0) == 103
    assert host.command(m.Query, m.Setting.RAW, 0) == 0
    assert host.calibration(SPARE_SENSOR) == CALIBRATION


def test_going_back_to_the_defaults_leaves_storage_alone(storing_host):
    host = storing_host
    host.command(m.Configure, m.Setting.RATE, 0, 101)
    host.command(m.Store)
    for kind, rate in ((m.ResetKind.DEFAULTS, 100), (m.ResetKind.STORED, 101)):
        host.command(m.Reset, kind)
        assert host.command(m.Query, m.Setting.RATE, 0) == rate
