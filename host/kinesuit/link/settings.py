"""A device's settings by name, as users and programs give them."""

from collections.abc import Mapping
from enum import IntEnum

from kinesuit.errors import KinesuitError
from kinesuit.link.wire import messages
from kinesuit.link.wire.messages import Setting

Settings = Mapping[str, str | int | None]
"""Names from `Setting`, in lower case. None leaves a setting alone."""

DEFAULTS: Settings = {
    "filter": "fusion",
    "detector": "push",
    "average_window": 0,
    "magnetometer": True,
    "raw": False,
    "rate": 100,
}

_NAMED_VALUES: dict[Setting, type[IntEnum]] = {
    Setting.FILTER: messages.Filter,
    Setting.DETECTOR: messages.Detector,
}
_RANGES = {
    Setting.AVERAGE_WINDOW: range(messages.MAX_AVERAGE_WINDOW + 1),
    Setting.RAW: range(2),
    Setting.MAGNETOMETER: range(2),
    Setting.RATE: range(25, 1001),
}


def choices(kind: type[IntEnum]) -> dict[str, int]:
    return {member.name.lower().replace("_", "-"): member.value for member in kind}


def to_wire(settings: Settings) -> list[tuple[Setting, int]]:
    """Checks every setting before any is sent."""
    return [_to_wire(Setting[name.upper()], value) for name, value in settings.items() if value is not None]


def _to_wire(setting: Setting, value: str | int) -> tuple[Setting, int]:
    name = setting.name.lower()
    if setting in _NAMED_VALUES:
        known = choices(_NAMED_VALUES[setting])
        if (number := known.get(str(value).lower().replace("_", "-"))) is None:
            raise KinesuitError(f"There is no {name} {value!r}. Choose from {', '.join(known)}.")
        return setting, number
    allowed = _RANGES[setting]
    if value not in allowed:
        raise KinesuitError(
            f"{name} must be a whole number from {allowed[0]} to {allowed[-1]}, not {value!r}."
        )
    return setting, int(value)
