"""The protocol definition, parsed."""

import re
import struct
import tomllib
from dataclasses import dataclass
from pathlib import Path
from typing import Any

NOTICE = "Generated from protocol/messages.toml by tools/generate.py. Do not edit."
STRUCT_CODES = {"u8": "B", "u16": "H", "u32": "I", "f32": "f"}


def snake_case(name: str) -> str:
    return re.sub(r"(?<!^)(?=[A-Z])", "_", name).lower()


@dataclass(frozen=True)
class Enum:
    name: str
    doc: str
    values: dict[str, int]
    flags: bool = False

    def constants(self) -> dict[str, int]:
        return {f"{snake_case(self.name)}_{name}".upper(): value for name, value in self.values.items()}


@dataclass(frozen=True)
class Field:
    name: str
    scalar: str
    count: int
    enum: str
    doc: str

    @property
    def layout(self) -> str:
        return (str(self.count) if self.count > 1 else "") + STRUCT_CODES[self.scalar]

    @property
    def python_type(self) -> str:
        scalar = "float" if self.scalar == "f32" else "int"
        return {1: scalar, 3: f"tuple[{scalar}, {scalar}, {scalar}]"}.get(self.count, f"tuple[{scalar}, ...]")


@dataclass(frozen=True)
class Message:
    name: str
    id: int
    doc: str
    fields: list[Field]
    tail: str

    @property
    def snake(self) -> str:
        return snake_case(self.name)

    @property
    def layout(self) -> str:
        return "<" + "".join(field.layout for field in self.fields)

    @property
    def size(self) -> int:
        return struct.calcsize(self.layout)

    def flattened(self, prefix: str = "") -> list[str]:
        """Python arguments for `struct.pack`."""
        return [("*" if field.count > 1 else "") + prefix + field.name for field in self.fields]

    def grouped(self) -> list[str]:
        """Python expressions that take each field out of `values`, the result of `struct.unpack`."""
        expressions, start = [], 0
        for field in self.fields:
            end = start + field.count
            expressions.append(f"values[{start}:{end}]" if field.count > 1 else f"values[{start}]")
            start = end
        return expressions


@dataclass(frozen=True)
class Setting:
    name: str
    id: int
    doc: str
    lowest: int
    highest: int
    default: int
    stored: bool
    enum: Enum | None


@dataclass(frozen=True)
class Definition:
    constants: dict[str, int]
    enums: list[Enum]
    settings: list[Setting]
    messages: list[Message]


def _field(name: str, kind: str, doc: str) -> Field:
    match = re.fullmatch(r"(u8|u16|u32|f32)(?:\[(\d+)\])?(?: (\w+))?", kind)
    if not match:
        raise ValueError(f"field {name} has the unknown type {kind!r}")
    return Field(name, match[1], int(match[2] or 1), match[3] or "", doc)


def _setting(name: str, entry: dict[str, Any], constants: dict[str, int], enums: dict[str, Enum]) -> Setting:
    if enum := enums[entry["values"]] if "values" in entry else None:
        numbers = sorted(enum.values.values())
        lowest, highest, default = numbers[0], numbers[-1], enum.values[entry["default"]]
        if numbers != list(range(lowest, highest + 1)):
            raise ValueError(f"setting {name} is checked as a range, so its values must have no gaps")
    else:
        lowest, highest = (constants[end] if isinstance(end, str) else end for end in entry["range"])
        default = entry["default"]
    if not lowest <= default <= highest:
        raise ValueError(f"setting {name} has a default outside its range")
    return Setting(name, entry["id"], entry["doc"], lowest, highest, default, entry.get("stored", True), enum)


def load(path: Path) -> Definition:
    source = tomllib.loads(path.read_text(encoding="utf-8"))
    messages = [
        Message(name, m["id"], m["doc"], [_field(*field) for field in m["fields"]], m.get("tail", ""))
        for name, m in source["messages"].items()
    ]
    if len({message.id for message in messages}) < len(messages):
        raise ValueError("two messages share an id")
    constants, enums = source["constants"], {name: Enum(name, **e) for name, e in source["enums"].items()}
    settings = [_setting(name, entry, constants, enums) for name, entry in source["settings"].items()]
    if [setting.id for setting in settings] != list(range(1, len(settings) + 1)):
        raise ValueError("settings must be numbered from 1, in order")
    names = Enum("Setting", "What Configure sets and Query reads.", {s.name: s.id for s in settings})
    return Definition(constants, [*enums.values(), names], settings, messages)
