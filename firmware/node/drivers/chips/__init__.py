"""Every family of chips, one line for each module in this folder, in the order in which to probe for them."""

from drivers.chip_types import ImuType, MagnetometerType

# The ICM goes before the MPUs: an MPU's register 0x72 never reads 0xE9, but the ICM's 0x75 is not documented.
_FAMILIES = (
    "icm45686",
    "mpu",
    "lsm6",
    "lis2mdl",
)

_TYPES = [kind for name in _FAMILIES for kind in __import__("drivers.chips." + name, {}, {}, ["TYPES"]).TYPES]
IMUS = [kind for kind in _TYPES if isinstance(kind, ImuType)]
MAGNETOMETERS = [kind for kind in _TYPES if isinstance(kind, MagnetometerType)]
