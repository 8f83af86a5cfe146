"""C99 message code, for the hub and for other hosts."""

from codegen.definition import NOTICE, Definition, Field, Message, Setting

_TYPES = {"u8": "uint8_t", "u16": "uint16_t", "u32": "uint32_t", "f32": "float"}

_LIMITS = """
typedef struct {
    uint32_t lowest;
    uint32_t highest;
    uint32_t initial; /* the default */
    uint8_t stored;   /* 1 if Store keeps it */
} ks_limits;

/* Null if there is no such setting. */
static inline const ks_limits* ks_limits_of(uint8_t setting) {
    static const ks_limits limits[KS_LAST_SETTING] = {
ROWS
    };
    return setting >= 1 && setting <= KS_LAST_SETTING ? &limits[setting - 1] : NULL; /* NOLINT: this is C */
}"""

_CURSORS = """
/* Reads little-endian values. Past the end it reads zeros, which is how fields added later default. */
typedef struct {
    const uint8_t* bytes;
    size_t left;
} ks_reader;

/* Appends to a buffer that the caller has made sure is big enough. */
typedef struct {
    uint8_t* bytes;
    size_t size;
} ks_writer;

static inline uint8_t ks_get_u8(ks_reader* in) {
    if (in->left == 0) {
        return 0;
    }
    in->left--;
    return *in->bytes++;
}

static inline uint16_t ks_get_u16(ks_reader* in) {
    const uint16_t low = ks_get_u8(in);
    return (uint16_t)(low | (uint32_t)ks_get_u8(in) << 8);
}

static inline uint32_t ks_get_u32(ks_reader* in) {
    const uint32_t low = ks_get_u16(in);
    return low | (uint32_t)ks_get_u16(in) << 16;
}

static inline float ks_get_f32(ks_reader* in) {
    const uint32_t bits = ks_get_u32(in);
    float value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

static inline void ks_put_u8(ks_writer* out, uint8_t value) { out->bytes[out->size++] = value; }

static inline void ks_put_u16(ks_writer* out, uint16_t value) {
    ks_put_u8(out, (uint8_t)value);
    ks_put_u8(out, (uint8_t)(value >> 8));
}

static inline void ks_put_u32(ks_writer* out, uint32_t value) {
    ks_put_u16(out, (uint16_t)value);
    ks_put_u16(out, (uint16_t)(value >> 16));
}

static inline void ks_put_f32(ks_writer* out, float value) {
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    ks_put_u32(out, bits);
}
"""


def emit(definition: Definition) -> str:
    lines = [
        f"/* {NOTICE} */",
        "/* clang-format off */",
        "#ifndef KINESUIT_MESSAGES_H",
        "#define KINESUIT_MESSAGES_H",
        "",
    ]
    lines += [f"#include <{header}.h>" for header in ("stddef", "stdint", "string")]
    lines += ["", *_defines(definition.constants)]
    for enum in definition.enums:
        lines += ["", f"/* {enum.doc} */", *_defines(enum.constants())]
    lines += [*_settings(definition.settings), _CURSORS]
    for message in definition.messages:
        lines += _message(message)
    return "\n".join([*lines, "#endif", ""])


def _defines(constants: dict[str, int]) -> list[str]:
    return [f"#define KS_{name} {value}U" for name, value in constants.items()]


def _settings(settings: list[Setting]) -> list[str]:
    rows = [
        f"        {{{s.lowest}U, {s.highest}U, {s.default}U, {s.stored:d}U}}, /* {s.name} */"
        for s in settings
    ]
    return ["", *_defines({"LAST_SETTING": len(settings)}), _LIMITS.replace("ROWS", "\n".join(rows))]


def _each(field: Field, statement: str) -> str:
    if field.count == 1:
        return "    " + statement.format(field.name)
    return f"    for (int i = 0; i < {field.count}; i++) {{ {statement.format(field.name + '[i]')} }}"


def _member(field: Field) -> str:
    size = f"[{field.count}]" if field.count > 1 else ""
    note = field.doc or field.enum
    return f"    {_TYPES[field.scalar]} {field.name}{size};" + (f" /* {note} */" if note else "")


def _message(message: Message) -> list[str]:
    name, upper = f"ks_{message.snake}", message.snake.upper()
    lines = [f"/* {message.doc}" + (f" Then: {message.tail.lower()}. */" if message.tail else " */")]
    lines += [*_defines({upper: message.id, f"{upper}_SIZE": message.size}), ""]
    parameters, size = "ks_writer* out", f"KS_{upper}_SIZE"
    if message.fields:
        parameters += f", const {name}* message"
        lines += ["typedef struct {", *map(_member, message.fields), f"}} {name};", ""]
        lines += [f"static inline {name} ks_get_{message.snake}(ks_reader* in) {{", f"    {name} message;"]
        lines += [_each(field, f"message.{{}} = ks_get_{field.scalar}(in);") for field in message.fields]
        lines += ["    return message;", "}", ""]
    if message.tail:
        parameters, size = f"{parameters}, size_t tail_size", f"(uint8_t)({size} + tail_size)"
    lines += [f"static inline void ks_put_{message.snake}({parameters}) {{"]
    lines += [f"    ks_put_u8(out, KS_{upper});", f"    ks_put_u8(out, {size});"]
    lines += [_each(field, f"ks_put_{field.scalar}(out, message->{{}});") for field in message.fields]
    return [*lines, "}", ""]
