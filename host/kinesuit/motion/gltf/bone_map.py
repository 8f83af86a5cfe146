"""A TOML file that names a character's unusual joints, with a line such as `left_thigh = "Bone.012"` each."""

import re
from pathlib import Path

from kinesuit.errors import KinesuitError
from kinesuit.formats.toml_file import read_toml

FORMAT = 1


def read_bone_map(path: Path) -> dict[str, str]:
    """Letter case does not matter in a segment's name, and a space or hyphen is as good as an underscore."""
    names: dict[str, str] = {}
    for key, name in read_toml(path).items():
        segment = re.sub(r"[\s-]+", "_", key.strip().lower())
        if segment == "format":
            if str(name) != str(FORMAT):
                raise KinesuitError(f"{path}: format is {name!r:.20}, and this Kinesuit reads {FORMAT}.")
        elif segment in names or not isinstance(name, str):
            raise KinesuitError(f"{path}: give {key!r:.60} once, with a joint's name in quotes.")
        else:
            names[segment] = name
    return names
