"""A device's settings by name, as users and programs give them. The limits are the protocol's."""

from collections.abc import Mapping
from enum import IntEnum

from kinesuit.errors import KinesuitError
from kinesuit.link.wire.messages import LIMITS, Setting

Settings = Mapping[str, str | int | None]
"""Names from `Setting`, in lower case. None leaves a setting alone."""


RAW_FOR_SETUP = 2
"""As `raw`: few enough samples for a slow line, and from every magnetometer."""


def _spelt(name: object) -> str:
    return str(name).lower().replace("_", "-")


DEFAULTS: Settings = {
    setting.name.lower(): _spelt(limits.names(limits.default).name) if limits.names else limits.default
    for setting, limits in LIMITS.items()
    if setting != Setting.SEGMENT  # each sensor has its own
}


def choices(kind: type[IntEnum]) -> dict[str, int]:
    return {_spelt(member.name): member.value for member in kind}


def to_wire(settings: Settings) -> list[tuple[Setting, int]]:
    """Checks every setting before any is sent."""
    return [_to_wire(name, value) for name, value in settings.items() if value is not None]


def _to_wire(name: str, value: str | int) -> tuple[Setting, int]:
    if (name := name.lower()) not in DEFAULTS:
        raise KinesuitError(f"There is no setting {name!r}. Choose from {', '.join(DEFAULTS)}.")
    setting = Setting[name.upper()]
    limits = LIMITS[setting]
    if limits.names:
        known = choices(limits.names)
        if (number := known.get(_spelt(value))) is None:
            raise KinesuitError(f"There is no {name} {value!r}. Choose from {', '.join(known)}.")
        return setting, number
    if value not in range(limits.lowest, limits.highest + 1):
        raise KinesuitError(
            f"{name} must be a whole number from {limits.lowest} to {limits.highest}, not {value!r}."
        )
    return setting, int(value)
