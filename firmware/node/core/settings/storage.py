"""Settings across power cuts. The format is in protocol/README.md."""

from struct import pack, unpack_from

from core import messages as m
from core.board import Board
from core.framing import CHECKSUM_SIZE, checksum_holds, split_messages, with_checksum
from core.settings import Settings
from core.settings.calibration import NO_CALIBRATION

_FORMAT_VERSION = 1
_HEADER = "<BIH"
_HEADER_SIZE = 7


class Storage:
    """A board has little memory in one piece, so storing reads no old copy, and skips unused sensors."""

    def __init__(self, board: Board) -> None:
        self._board = board
        self._generation, self._slot = 0, 1  # of the newest copy

    def load(self) -> Settings:
        """The defaults, if nothing sound is stored."""
        settings = Settings()
        self._generation, self._slot, messages = max(_read_copy(self._board, 0), _read_copy(self._board, 1))
        for kind, payload in split_messages(messages):
            if kind == m.CONFIGURE:
                settings.set(*m.unpack_configure(payload)[1:])
            elif kind == m.CALIBRATION:
                fields = m.unpack_calibration(payload)
                settings.set_calibration(fields[1], fields[2:])
        return settings

    def store(self, settings: Settings) -> bool:
        """Overwrites the older copy, so that a cut mid-write leaves the newer one."""
        messages = b""
        for setting in m.STORED_SETTINGS:
            if setting != m.SETTING_SEGMENT:
                messages += m.pack_configure(0, setting, 0, settings.values[setting])
        for sensor in range(m.MAX_SENSORS):
            if settings.segments[sensor] != m.SEGMENT_NONE:
                messages += m.pack_configure(0, m.SETTING_SEGMENT, sensor, settings.segments[sensor])
            if settings.calibrations[sensor] is not NO_CALIBRATION:
                messages += m.pack_calibration(0, sensor, *settings.calibrations[sensor])
        generation, slot = (self._generation + 1) & 0xFFFFFFFF, 1 - self._slot
        copy = with_checksum(pack(_HEADER, _FORMAT_VERSION, generation, len(messages)) + messages)
        if not (generation and self._board.save(slot, copy) and self._board.load(slot) == copy):
            return False
        self._generation, self._slot = generation, slot
        return True


def _read_copy(board: Board, slot: int) -> tuple[int, int, bytes]:
    """Generation, slot and messages. The generation is 0 if the slot holds nothing sound."""
    data = board.load(slot)
    if len(data) >= _HEADER_SIZE:
        version, generation, size = unpack_from(_HEADER, data)
        end = _HEADER_SIZE + size + CHECKSUM_SIZE
        if version == _FORMAT_VERSION and end <= len(data) and checksum_holds(data[:end]):
            return generation, slot, data[_HEADER_SIZE : end - CHECKSUM_SIZE]
    return 0, slot, b""
