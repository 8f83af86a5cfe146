"""The spec's tables of messages and values."""

import struct

from codegen.definition import NOTICE, Definition, Message, Setting


def emit(definition: Definition) -> str:
    lines = [
        f"<!-- {NOTICE} -->",
        "# Messages",
        "",
        "The [spec](README.md) says how these are framed and used.",
    ]
    for message in definition.messages:
        lines += ["", f"## {message.id}: {message.name}", "", message.doc, *_fields(message)]
    lines += ["", "# Values"]
    for enum in definition.enums:
        values = ", ".join(f"{value} `{name}`" for name, value in enum.values.items())
        body = _settings(definition.settings) if enum.name == "Setting" else [values]
        lines += ["", f"## {enum.name}", "", enum.doc, "", *body]
    return "\n".join([*lines, ""])


def _settings(settings: list[Setting]) -> list[str]:
    rows = ["| Number | Setting | Values | Default | Stored | Meaning |", "|---|---|---|---|---|---|"]
    for setting in settings:
        values, default = f"{setting.lowest:,} to {setting.highest:,}", str(setting.default)
        if enum := setting.enum:
            values = f"[{enum.name}](#{enum.name.lower()})"
            default = next(f"`{name}`" for name, value in enum.values.items() if value == setting.default)
        stored = "Yes" if setting.stored else "No"
        rows.append(f"| {setting.id} | `{setting.name}` | {values} | {default} | {stored} | {setting.doc} |")
    return rows


def _fields(message: Message) -> list[str]:
    rows, offset = [], 0
    for field in message.fields:
        kind = field.scalar + (f" × {field.count}" if field.count > 1 else "")
        meaning = f"[{field.enum}](#{field.enum.lower()})" if field.enum else field.doc
        rows.append(f"| {offset} | `{field.name}` | {kind} | {meaning} |")
        offset += struct.calcsize(field.layout)
    if message.tail:
        rows.append(f"| {offset} | | bytes | {message.tail} |")
    return ["", "| Offset | Field | Type | Meaning |", "|---|---|---|---|", *rows] if rows else []
