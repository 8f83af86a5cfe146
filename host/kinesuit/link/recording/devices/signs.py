"""Whether a phone's accelerometer reads as Apple's do: -1 g upwards at rest, where others read +1 g."""

from collections.abc import Sequence
from contextlib import closing

from kinesuit.errors import KinesuitError, naming
from kinesuit.formats.fields import as_key
from kinesuit.formats.spreadsheet import Table
from kinesuit.link.recording.devices.files import METADATA, ExportedFile
from kinesuit.link.recording.devices.header import Columns
from kinesuit.link.recording.devices.makers import GRAVITY, UNITS, Quantity, Signs
from kinesuit.link.recording.devices.table import DeviceTable, Readings
from kinesuit.link.recording.lines import Tell

_OPENING_SECONDS = 0.3


def correction(
    table: DeviceTable, columns: Columns, readings: Readings, files: Sequence[ExportedFile], tell: Tell
) -> float:
    """What to multiply the readings by."""
    signs, channel = table.layout.maker.signs, columns.channel
    if signs is Signs.IN_METADATA and channel.apple_unit:
        return -UNITS[channel.quantity][channel.apple_unit] if _metadata_says_apple(table.file, files) else 1
    if signs is Signs.BY_OPENING_POSE and channel.quantity is Quantity.ACCEL:
        may_be_apple = table.is_dated or any(heading.name == "gftotal" for heading in table.headings)
        if may_be_apple and _opens_upside_down(readings):
            tell("gravity points the other way when it starts, so it is read with an iPhone's signs.")
            return -1
    return 1


def _metadata_says_apple(file: ExportedFile, files: Sequence[ExportedFile]) -> bool:
    beside = (other for other in files if other.place.parent == file.place.parent)
    answers = {_is_apple(other) for other in beside if METADATA in other.stem.lower()}
    if len(answers) != 1:
        raise KinesuitError(
            "iOS and Android give gravity opposite signs, and no one Metadata.csv beside it says which this "
            "is. Give the whole of what Sensor Logger exported."
        )
    return answers.pop()


def _is_apple(metadata: ExportedFile) -> bool:
    with naming(metadata.place.name), closing(metadata.lines(lambda _: None)) as lines:
        table = Table(lines, lambda keys: len(keys & {"platform", "device_name"}), "platform")
        cells = next((cells for _, cells in table.rows if any(cells)), [])
        facts = dict(zip(map(as_key, table.headings), map(as_key, cells), strict=False))
        platform = facts.get("platform") or facts.get("device_name", "")
        apple = platform.startswith(("ios", "iphone", "ipad", "watchos"))
        if not apple and platform != "android":
            raise KinesuitError("its platform is neither ios nor android, so gravity's sign is unknown.")
    return apple and facts.get("standardisation") not in ("true", "1")


def _opens_upside_down(accel: Readings) -> bool:
    """A recording starts with a tap on the screen, which then faces up or stands upright."""
    _, top, screen = accel.values[accel.times <= accel.times[0] + _OPENING_SECONDS].mean(0)
    if abs(top + screen) < GRAVITY / 2:
        raise KinesuitError(
            "it does not say which sign this phone gives gravity. Start recording with the screen facing up."
        )
    return bool(top + screen < 0)
