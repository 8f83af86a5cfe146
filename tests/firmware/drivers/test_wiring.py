"""Finding chips wherever they are wired, and fitting them on the bus."""

import pytest

from harness.bus import measure_suit, telling_the_time
from kinesuit import Health
from kinesuit.bundled_files import NODE
from kinesuit.sim.chips import rig
from kinesuit.sim.chips.bus import I2cBus
from kinesuit.sim.chips.icm45686 import Icm45686
from kinesuit.sim.chips.lsm6 import Lsm6dsr, Lsm6dsv
from kinesuit.sim.chips.magnetometers import Lis2mdl
from kinesuit.sim.chips.mpu import Mpu6050, Mpu9250
from tests.firmware.drivers.reading import (
    IMUS,
    ask,
    assert_unbroken,
    chip_name,
    present,
    samples_of,
    suit_of,
    true_steps,
)


def test_sixteen_mixed_sensors_are_numbered_by_their_wiring_and_lose_nothing(start):
    kinds = {number: IMUS[number % len(IMUS)] for number in range(16)}
    watch = start(suit_of(kinds, lis2mdl=True).bus)
    events = watch.run(1.8)
    assert present(watch) == {number: chip_name(kind) for number, kind in kinds.items()}
    for number in kinds:
        assert_unbroken(samples_of(events, number))


def test_more_buses_take_the_last_ports(start):
    buses = [
        I2cBus([kind(telling_the_time, pin)]) for kind, pin in [(Mpu6050, 1), (Lsm6dsv, 0), (Icm45686, 1)]
    ]
    watch = start(*buses)
    watch.run(0.8)
    assert present(watch) == {1: "mpu6050", 13: "icm45686", 14: "lsm6dsv"}


def test_chips_ahead_of_the_switch_count_once(start):
    suit = suit_of({4: Lsm6dsr})
    suit.bus.devices += [Mpu6050(telling_the_time), Lis2mdl(telling_the_time)]
    watch = start(suit.bus)
    watch.run(0.8)
    assert {number: (h.chip, h.magnetometer) for number, h in ask(watch)[0].items()} == {
        0: ("mpu6050", True),
        4: ("lsm6dsr", False),
    }


def stranger(registers, pin=0):
    class Stranger(Mpu6050):
        def _fetch(self, register):
            return registers.get(register, 0)

        def _store(self, register, value):
            pytest.fail(f"register {register:#x} was written")

    return Stranger(telling_the_time, pin)


def test_an_unknown_chip_beside_a_known_one_is_not_written_to(start):
    watch = start(I2cBus([stranger({0x75: 0x75}), Lsm6dsv(telling_the_time)]))
    watch.run(0.6)
    assert present(watch) == {0: "lsm6dsv"}


def test_unknown_chips_are_named_by_id_and_address_until_they_go(start):
    suit = suit_of({})
    suit.bus.devices.append(ahead := stranger({0x00: 0xC7, 0x75: 0x75}))
    suit.switch.channels[2].append(stranger({0x00: 0x24}, pin=1))
    watch = start(suit.bus)

    def told():
        return {h.sensor: h.unsupported for h in watch.run(0.5) if isinstance(h, Health) and not h.present}

    words = told()
    assert set(words) == {"sensor_0", "sensor_5"}
    assert words["sensor_0"] == "an unknown chip (id 0x75 in register 0x75, at address 0x68)"
    assert words["sensor_5"].startswith("a BMI270 (id 0x24 in register 0x00, at address 0x69)")
    ahead.plugged = False
    assert told()["sensor_0"] == ""


def test_a_node_loads_only_the_drivers_of_the_chips_that_it_finds(need, monkeypatch, capfd):
    need("micropython")
    script = f"""
import sys
sys.path.insert(0, {str(NODE)!r})
from drivers import chips
def spy(*chip, load=chips.load):
    kind = load(*chip)
    print(*(name for name in sys.modules if ".chips." in name), file=sys.stderr)
    return kind
chips.load = spy
exec(open({str(NODE / "desktop_rig.py")!r}).read())
"""
    monkeypatch.setattr(rig, "rig_command", lambda _: ["micropython", "-c", script])
    with rig.Rig("node", [I2cBus([Lsm6dsr(telling_the_time)])]) as board:
        board.run(1)
    assert set(capfd.readouterr().err.split()) == {"drivers.chips.lsm6"}


def test_a_full_bus_keeps_the_chips_at_100_hz_when_more_reports_are_asked_for(start):
    watch = start(suit_of(dict.fromkeys(range(10), Icm45686)).bus, rate=400)
    watch.run(0.7)
    events = watch.run(0.3)
    for number in range(10):
        assert_unbroken(samples := samples_of(events, number))
        assert true_steps(samples).mean() == pytest.approx(0.01, rel=0.03)


@pytest.mark.parametrize(("kind", "magnetometers"), [(Icm45686, 5), (Mpu9250, 10)])
def test_ten_sensors_fit_one_bus_at_100_hz(need, kind, magnetometers):
    """In simulated time, with the two chips that need the most of it."""
    need("g++")
    figures = measure_suit(kind, 1.5, settling=1)
    assert (figures["sensors"], figures["magnetometers"], figures["lost_samples"]) == (10, magnetometers, 0)
    assert figures["reports_hz"] == pytest.approx(100, abs=1)
    assert figures["bus_share"] < 0.95
