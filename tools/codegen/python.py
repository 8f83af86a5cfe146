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
BY_ID: "dict[int, type[Message]]" = {}


@dataclass(frozen=True, slots=True)
class Message:
    """One with a vector or a tail has its own `pack` and `unpack`."""

    ID: ClassVar[int]
    LAYOUT: ClassVar[Struct]

    def __init_subclass__(cls) -> None:
        BY_ID[cls.ID] = cls

    def pack(self) -> bytes:
        """The payload, without its type and length."""
        names: tuple[str, ...] = self.__match_args__
        return self.LAYOUT.pack(*[getattr(self, name) for name in names])

    @classmethod
    def unpack(cls, payload: bytes) -> Self:
        """Missing fields read as zero, and extra bytes are skipped."""
        return cls(*cls.LAYOUT.unpack_from(payload.ljust(cls.LAYOUT.size, b"\\0")))

'''


def emit(definition: Definition) -> str:
    lines = [f'"""{NOTICE}"""', "", "from dataclasses import dataclass", "from enum import IntEnum, IntFlag"]
    lines += ["from struct import Struct", "from typing import ClassVar, Self", ""]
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
        "@dataclass(frozen=True, slots=True)",
        f"class {message.name}(Message):",
        f'    """{message.doc}"""',
        "",
    ]
    lines += [f"    ID = {message.id}", f'    LAYOUT = Struct("{message.layout}")']
    lines += [f"    {field.name}: {field.python_type}" for field in message.fields]
    if not message.tail and all(field.count == 1 for field in message.fields):
        return [*lines, "", ""]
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
