"""Write everything that is generated from protocol/messages.toml."""

from pathlib import Path

from codegen import c, definition, javascript, markdown, micropython, python, vectors

ROOT = Path(__file__).resolve().parents[1]
EMITTERS = {
    "protocol/kinesuit_messages.h": c.emit,
    "protocol/kinesuit_messages.mjs": javascript.emit,
    "protocol/messages.md": markdown.emit,
    "protocol/vectors.json": vectors.emit,
    "host/kinesuit/link/wire/messages.py": python.emit,
    "firmware/node/core/messages.py": micropython.emit,
}


def generated_files() -> dict[Path, str]:
    protocol = definition.load(ROOT / "protocol" / "messages.toml")
    return {ROOT / name: emit(protocol) for name, emit in EMITTERS.items()}


if __name__ == "__main__":
    for path, text in generated_files().items():
        path.write_text(text, encoding="utf-8", newline="\n")
