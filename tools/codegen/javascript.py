"""The tables that protocol/kinesuit.mjs decodes by."""

import json

from codegen.definition import NOTICE, Definition


def emit(definition: Definition) -> str:
    lines = [f"// {NOTICE}", ""]
    lines += [f"export const {name} = {value};" for name, value in definition.constants.items()]
    for enum in definition.enums:
        lines += ["", f"/** {enum.doc} */", f"export const {enum.name} = {json.dumps(enum.values)};"]
    lines += ["", "/** By id. A field is its name, its type and how many there are. */"]
    lines += ["export const MESSAGES = {"]
    for message in definition.messages:
        fields = [(field.name, field.scalar, field.count) for field in message.fields]
        layout = {"type": message.name, "size": message.size, "fields": fields, "tail": bool(message.tail)}
        lines.append(f"  {message.id}: {json.dumps(layout)},")
    return "\n".join([*lines, "};", ""])
