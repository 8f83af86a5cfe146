"""The host's message code: one frozen dataclass a message."""

from codegen.definition import NOTICE, Definition, Message, Setting

_LIMITS = """
@dataclass(frozen=True, slots=True)
class Limits:
    lowest: int
    highest: int
    default: int
    names: type[IntEnum] | None = None


LIMITS = {"""

_BASE = '''
@dataclass(frozen=True, slots=True)
class Message:
    """One with a vector or a tail has its own `pack` and `unpack`."""

    ID: ClassVar[int]
    LAYOUT: ClassVar[Struct]

    def pack(self) -> bytes:
        """The payload, without its type and length."""
        names: tuple[str, ...] = self.__match_args__
        return self.LAYOUT.pack(*[getattr(self, name) for name in names])

    @classmethod
    def unpack(cls, payload: bytes) -> Self:
        """Missing fields read as zero, and extra bytes are skipped."""
        return cls(*cls.LAYOUT.unpack_from(payload.ljust(cls.LAYOUT.size, b"\\0")))


BY_ID: dict[int, type[Message]] = {}
_Kind = TypeVar("_Kind", bound=type[Message])


@dataclass_transform(frozen_default=True)
def _message(number: int, layout: str) -> Callable[[_Kind], _Kind]:
    def define(kind: Any) -> Any:
        kind.ID, kind.LAYOUT = number, Struct(layout)
        return BY_ID.setdefault(number, dataclass(frozen=True, slots=True)(kind))

    return define

'''


def emit(definition: Definition) -> str:
    lines = [f'"""{NOTICE}"""', "", "from collections.abc import Callable"]
    lines += ["from dataclasses import dataclass", "from enum import IntEnum, IntFlag"]
    lines += ["from struct import Struct"]
    lines += ["from typing import Any, ClassVar, Self, TypeVar, dataclass_transform", ""]
    lines += [f"{name} = {value}" for name, value in definition.constants.items()]
    for enum in definition.enums:
        lines += [
            "",
            "",
            f"class {enum.name}({'IntFlag' if enum.flags else 'IntEnum'}):",
            f'    """{enum.doc}"""',
            "",
        ]
        lines += [f"    {name.upper()} = {value}" for name, value in enum.values.items()]
    lines += ["", _LIMITS, *map(_limits, definition.settings), "}", "", _BASE]
    for message in definition.messages:
        lines += _message(message)
    return "\n".join(lines).rstrip() + "\n"


def _limits(setting: Setting) -> str:
    names = f", {setting.enum.name}" if setting.enum else ""
    numbers = f"{setting.lowest}, {setting.highest}, {setting.default}"
    return f"    Setting.{setting.name.upper()}: Limits({numbers}{names}),"


def _message(message: Message) -> list[str]:
    lines = [
        f'@_message({message.id}, "{message.layout}")',
        f"class {message.name}(Message):",
        f'    """{message.doc}"""',
        "",
    ]

    lines += [f"    {field.name}: {field.python_type}" for field in message.fields]
    if not message.tail and all(field.count == 1 for field in message.fields):
        return [*lines, "", ""] if message.fields else [*lines, ""]
    packed, arguments = f"self.LAYOUT.pack({', '.join(message.flattened('self.'))})", message.grouped()
    if message.tail:
        lines.append("    tail: bytes")
        packed += " + self.tail"
        arguments.append(f"payload[{message.size}:]")
    lines += ["", "    def pack(self) -> bytes:", f"        return {packed}", ""]
    lines += ["    @classmethod", "    def unpack(cls, payload: bytes) -> Self:"]
    if message.fields:
        lines.append(f'        values = cls.LAYOUT.unpack_from(payload.ljust({message.size}, b"\\0"))')
    return [*lines, f"        return cls({', '.join(arguments)})", "", ""]
