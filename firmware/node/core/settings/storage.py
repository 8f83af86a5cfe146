"""Settings across power cuts. The format is in protocol/README.md."""

from struct import pack, unpack_from

from core import messages as m
from core.board import Board
from core.framing import CHECKSUM_SIZE, checksum_holds, split_messages, with_checksum
from core.settings import Settings

_FORMAT_VERSION = 1
_HEADER = "<BIH"
_HEADER_SIZE = 7


def load_settings(board: Board) -> Settings:
    """The defaults, if nothing sound is stored."""
    settings = Settings()
    for kind, payload in split_messages(_read_newest(board)[2]):
        if kind == m.CONFIGURE:
            settings.set(*m.unpack_configure(payload)[1:])
        elif kind == m.CALIBRATION:
            fields = m.unpack_calibration(payload)
            settings.set_calibration(fields[1], fields[2:])
    return settings


def store_settings(board: Board, settings: Settings) -> bool:
    """Overwrites the older copy, so that a cut mid-write leaves the newer one."""
    generation, newest_slot, _ = _read_newest(board)
    messages = b"".join(
        m.pack_configure(0, setting, 0, settings.values[setting])
        for setting in m.STORED_SETTINGS
        if setting != m.SETTING_SEGMENT
    )
    for sensor in range(m.MAX_SENSORS):
        messages += m.pack_configure(0, m.SETTING_SEGMENT, sensor, settings.segments[sensor])
        messages += m.pack_calibration(0, sensor, *settings.calibrations[sensor])
    header = pack(_HEADER, _FORMAT_VERSION, (generation + 1) & 0xFFFFFFFF, len(messages))
    copy = with_checksum(header + messages)
    slot = 1 - newest_slot
    return board.save(slot, copy) and _read_copy(board, slot)[0] > generation


def _read_newest(board: Board) -> tuple[int, int, bytes]:
    return max(_read_copy(board, 0), _read_copy(board, 1))


def _read_copy(board: Board, slot: int) -> tuple[int, int, bytes]:
    """Generation, slot and messages. The generation is 0 if the slot holds nothing sound."""
    data = board.load(slot)
    if len(data) >= _HEADER_SIZE:
        version, generation, size = unpack_from(_HEADER, data)
        end = _HEADER_SIZE + size + CHECKSUM_SIZE
        if version == _FORMAT_VERSION and end <= len(data) and checksum_holds(data[:end]):
            return generation, slot, data[_HEADER_SIZE : end - CHECKSUM_SIZE]
    return 0, slot, b""
