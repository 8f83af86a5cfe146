"""Words for a chip that answers at an IMU's address, and that no driver knows."""

from kinesuit.link.wire.messages import UnknownChip

_NO_DRIVER = "has no driver"
# By id register and id.
_KNOWN = {
    (0x00, 0x24): ("BMI270", "needs a program of Bosch's, which Kinesuit does not carry"),
    (0x00, 0xD1): ("BMI160", _NO_DRIVER),
}


def short_name(chip: UnknownChip) -> str:
    known = _KNOWN.get((chip.id_register, chip.chip_id))
    return f"{known[0] if known else f'id 0x{chip.chip_id:02X}'} at 0x{chip.address:02X}"


def describe(chip: UnknownChip) -> str:
    """What follows "is", with the sensor as its subject."""
    facts = f"id 0x{chip.chip_id:02X} in register 0x{chip.id_register:02X}, at address 0x{chip.address:02X}"
    if known := _KNOWN.get((chip.id_register, chip.chip_id)):
        return f"a {known[0]} ({facts}), and that {known[1]}"
    return f"an unknown chip ({facts})"
