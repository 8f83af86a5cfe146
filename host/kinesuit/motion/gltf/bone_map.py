"""A TOML file that names a character's unusual joints, with a line such as `left_thigh = "Bone.012"` each."""

from pathlib import Path

from msgspec import Meta

from kinesuit.errors import naming
from kinesuit.formats.fields import check, keyed, version
from kinesuit.formats.toml_file import read_toml

FORMAT = 1


def read_bone_map(path: Path) -> dict[str, str]:
    with naming(path):
        names = keyed(read_toml(path))
        check("format", names.pop("format", FORMAT), int, version(FORMAT))
        rule = Meta(description="a joint's name in quotes")
        return {segment: check(segment, name, str, rule) for segment, name in names.items()}
