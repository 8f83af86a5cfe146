"""A new chip is one file and one line in each firmware, as docs/drivers.md says."""

import shutil

import pytest

from harness.bus import Watch, telling_the_time
from kinesuit import bundled_files
from kinesuit.link.firmware import toolchain
from kinesuit.link.wire.messages import Configure, Setting
from kinesuit.sim.chips import rig
from kinesuit.sim.chips.bus import I2cBus
from kinesuit.sim.chips.icm45686 import Icm45686
from tests.firmware.drivers.reading import assert_unbroken, present, samples_of


class Newcomer(Icm45686):
    ADDRESS = 0x28


def add_newcomer(chips, suffix, list_name, before, line):
    """Its driver is the ICM's under another name, at an address that no driver knows."""
    driver = (chips / f"icm45686{suffix}").read_text(encoding="utf-8")
    for old, new in {"0x68": "0x28", "CHIP_ICM45686": "CHIP_UNKNOWN", "icm45686": "newcomer"}.items():
        driver = driver.replace(old, new)
    (chips / f"newcomer{suffix}").write_text(driver, encoding="utf-8")
    listed = (chips / list_name).read_text(encoding="utf-8")
    (chips / list_name).write_text(listed.replace(before, line + before), encoding="utf-8")


@pytest.fixture
def extended(firmware, tmp_path):
    """The command that runs a copy of the firmware with the newcomer added."""
    if firmware == "node":
        node = shutil.copytree(bundled_files.NODE, tmp_path / "node")
        add_newcomer(
            node / "drivers" / "chips", ".py", "__init__.py", '("mpu"', '("newcomer", 0x28, 0x72, (0xE9,)), '
        )
        return ["micropython", node / "desktop_rig.py"]
    drivers = shutil.copytree(bundled_files.HUB / "drivers", tmp_path / "drivers")
    add_newcomer(drivers / "chips", ".cpp", "list.cpp", "FAMILY(mpu)", "FAMILY(newcomer) ")
    return toolchain.build(
        "hub", [*drivers.rglob("*.cpp"), bundled_files.HUB / "boards/rig/main.cpp"], ["-O0"]
    )


def test_a_chip_at_a_new_address_is_found_and_read_beside_a_known_one(firmware, extended, monkeypatch):
    monkeypatch.setattr(rig, "rig_command", lambda _: extended)
    with rig.Rig(firmware, [I2cBus([Newcomer(telling_the_time), Icm45686(telling_the_time, 1)])]) as board:
        watch = Watch(board)
        watch.send(Configure(0, Setting.RAW, 0, 1))
        assert_unbroken(samples_of(watch.run(1.2)))
        assert present(watch) == {0: "unknown", 1: "icm45686"}
