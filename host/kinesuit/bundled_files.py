"""Where the firmware sources are: inside an installed package, or around it in a checkout."""

from pathlib import Path

_PACKAGE = Path(__file__).resolve().parent
SOURCE_ROOT = _PACKAGE / "bundled" if (_PACKAGE / "bundled").is_dir() else _PACKAGE.parents[1]

HUB = SOURCE_ROOT / "firmware" / "hub"
NODE = SOURCE_ROOT / "firmware" / "node"
PROTOCOL = SOURCE_ROOT / "protocol"

_NOT_FOR_BOARDS = ("desktop", "cpython", "unix", "example")


def hub_sources(folder: str) -> list[Path]:
    """The C++ to compile from one of the hub's folders."""
    return sorted(path for path in (HUB / folder).rglob("*.cpp") if path.stem != "example")


def node_sources() -> list[Path]:
    """Those that go on a board. `tools/check` runs this file by itself, so it imports nothing of ours."""
    return sorted(path for path in NODE.rglob("*.py") if not path.stem.startswith(_NOT_FOR_BOARDS))
