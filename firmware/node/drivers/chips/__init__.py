"""Every family of chips, in the order in which to probe for them. A module is loaded when its chip is found.

A line is the module, the address (with the pin low), the id register, and the ids in the module's `TYPES`.
"""

# The ICM-45686 goes first: no other's register 0x72 reads as its id, but its own 0x75 is not documented.
IMUS = (
    ("icm45686", 0x68, 0x72, (0xE9, 0xE5)),
    ("mpu", 0x68, 0x75, (0x68, 0x70, 0x71, 0x73, 0x72, 0x98)),
    ("icm42688", 0x68, 0x75, (0x47, 0xDB)),
    ("lsm6", 0x6A, 0x0F, (0x70, 0x6B, 0x6C)),
    ("lsm6", 0x6A, 0x01, (0x40,)),
)
MAGNETOMETERS = (("lis2mdl", 0x1E, 0x4F, (0x40,)),)

# How one of these is turned depends on the breakout, so its `decode` gives its own axes, and it is read only
# once its calibration has the turn.
MAGNETOMETERS_BEHIND_IMUS = (("qmc6309", 0x7C, 0x00, (0x90,)),)


def load(module: str, chip_id: int):  # type: ignore[no-untyped-def]
    """An ImuType or a MagnetometerType, as its line is."""
    return __import__("drivers.chips." + module, {}, {}, ["TYPES"]).TYPES[chip_id]
