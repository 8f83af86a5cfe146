"""An IMU's magnetometer, if it has one: inside it, or on the same port."""

from core.sample import elapsed_us
from drivers.chip_types import MagnetometerType
from drivers.chips import MAGNETOMETERS
from drivers.wiring import Wiring

TYPE_CHECKING = False
if TYPE_CHECKING:
    from core.fusion.algebra import Vector
    from drivers.wiring import Place

_SOONEST_US = 7000
_FRESH_US = 20_000
_GONE_US = 200_000


class Magnetometer:
    def __init__(self, wiring: Wiring) -> None:
        self._wiring = wiring
        self._type: MagnetometerType | None = None
        self._field: Vector | None = None
        self._read_us = 0

    def adopt(self, kind: MagnetometerType, imu: "Place") -> bool:
        """Once the IMU has fetched its own magnetometer's trim. False if the IMU did not answer."""
        trims = bytearray(3)
        if not self._wiring.read(imu, kind.data_register, trims):
            return False
        if any(trims):  # with no magnetometer to answer, they stay as the reset left them
            self._use(kind, imu, [kind.scale * (trim + 128) / 256 for trim in trims])
        return True

    def probe(self, port: int, now_us: int) -> None:
        """Does nothing if there is a magnetometer already."""
        for kind in MAGNETOMETERS:
            if not self._type and self._find_and_start(kind, (port, kind.address)):
                self._use(kind, (port, kind.address), [kind.scale] * 3)
                self._read_us = now_us

    def read(self, now_us: int) -> None:
        kind = self._type
        if not kind:
            return
        age_us, data = elapsed_us(self._read_us, now_us), self._bytes
        if 0 <= age_us < _SOONEST_US:
            return
        field = self._wiring.read(self._place, kind.data_register, data) and kind.decode(data, self._scales)
        if field:
            self._field, self._read_us = field, now_us
        elif kind.address and not 0 <= age_us <= _GONE_US:  # one inside an IMU goes only with it
            self._type = self._field = None

    def field_at(self, time_us: int) -> "Vector | None":
        """The latest field, in the IMU's axes, if that was read at about this time."""
        return self._field if self._field and abs(elapsed_us(self._read_us, time_us)) <= _FRESH_US else None

    def _find_and_start(self, kind: MagnetometerType, place: "Place") -> bool:
        wiring, (id_register, id_value) = self._wiring, kind.identity
        return (
            wiring.read_byte(place, id_register) == id_value
            and not wiring.is_echo(place, id_register)
            and all(wiring.write(place, register, value) for register, value in kind.setup)
        )

    def _use(self, kind: MagnetometerType, place: "Place", scales: "list[float]") -> None:
        """`scales` are µT a count, along the chip's own axes."""
        self._type, self._place, self._scales = kind, place, scales
        self._bytes = bytearray(kind.reading_size)
