"""The HIERARCHY half of a BVH file."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import islice
from string import whitespace

import numpy as np

from kinesuit.errors import KinesuitError
from kinesuit.motion.skeleton import NO_PARENT, Skeleton, unique_names

MAX_JOINTS = 2000
MAX_DEPTH = 200
MAX_NUMBER = 1e12
MAX_WORDS = 100 * MAX_JOINTS

Channel = tuple[str, int]
"""What a column holds ("position", "rotation" or "scale"), and along which axis."""

_CHANNELS = {
    f"{letter}{kind}": (kind, axis)
    for kind in ("position", "rotation", "scale")
    for axis, letter in enumerate("xyz")
}
FOREIGN_BYTE = re.compile(r"[\udc80-\udcff]")
# A name runs to the end of its line, spaces and all, so it is one word with its keyword.
# In Shift JIS and GBK, the second byte of a letter can be a brace's.
_WORD = re.compile(
    r"(?:root|joint|end|endsite)\b(?:[^{}]+|(?<=[\udc80-\udcff])[{}])*|[{}]|[^\s{}]+", re.IGNORECASE
)
_START = re.compile(r"\s*hierarchy(\s*$|\s+root\b)", re.IGNORECASE)


@dataclass
class _Node:
    name: str
    parent: int
    offset: list[float] = field(default_factory=lambda: [0.0, 0.0, 0.0])
    channels: list[Channel] = field(default_factory=list)


def number(word: str, line: int) -> float:
    """Nothing in BVH is separated by commas, so a comma can only be a decimal one."""
    try:
        value = float(word.replace(",", "."))
    except ValueError:
        raise KinesuitError(f"line {line}: {word[:40]!r} is not a number") from None
    if not abs(value) <= MAX_NUMBER:
        raise KinesuitError(f"line {line}: {word[:40]!r} is not a number within ±{MAX_NUMBER:g}")
    return value


class _Words:
    """The words from the first line of the hierarchy on."""

    def __init__(self, lines: Iterable[tuple[int, str]]) -> None:
        self.line = 0
        self._words = islice(self._split(lines), MAX_WORDS)

    def _split(self, lines: Iterable[tuple[int, str]]) -> Iterator[str]:
        started = False
        for self.line, text in lines:
            started = started or bool(_START.match(text))
            if started and not text.lstrip().startswith(("#", "//")):
                yield from (match[0].strip(whitespace) for match in _WORD.finditer(text))
        if not started:
            raise KinesuitError("it has no HIERARCHY line, so it is not BVH saved as UTF-8 or ASCII text")

    def take(self) -> str:
        word = next(self._words, None)
        if word is None:
            raise self.error("the hierarchy does not lead to a MOTION line; the file may be cut short")
        return word

    def error(self, problem: str) -> KinesuitError:
        return KinesuitError(f"line {self.line}: {problem}")


def read_hierarchy(lines: Iterator[tuple[int, str]]) -> tuple[Skeleton, list[list[Channel]]]:
    """Consume numbered lines up to MOTION. Returns the skeleton and each joint's channels."""
    words = _Words(lines)
    joints: list[_Node] = []
    ends: list[_Node] = []
    inside: list[int] = []
    while (word := words.take()).lower() != "motion":
        keyword, *name = re.split(r"[ \t]+" if FOREIGN_BYTE.search(word) else r"\s+", word, maxsplit=1)
        match keyword.lower():
            case "hierarchy" if not inside:
                pass
            case "root" | "joint" if inside or keyword.lower() == "root":
                joints.append(_Node("".join(name) or "Joint", inside[-1] if inside else NO_PARENT))
                inside.append(len(joints) - 1)
                _expect(words, "{")
            case "end" | "endsite" if inside:
                ends.append(_Node("", inside[-1], _end_site(words)))
            case "offset" if inside:
                joints[inside[-1]].offset = _offset(words)
            case "channels" if inside:
                joints[inside[-1]].channels = _channels(words)
            case "}" if inside:
                inside.pop()
            case _:
                raise words.error(f"{word[:40]!r} does not belong here")
        if len(inside) > MAX_DEPTH:
            raise words.error(f"joints are nested more than {MAX_DEPTH} deep")
        if max(len(joints), len(ends)) > MAX_JOINTS:
            raise words.error(f"there are more than {MAX_JOINTS} joints")
    if inside:
        raise words.error(f"joint {joints[inside[-1]].name[:40]!r} has no closing brace")
    if not joints:
        raise words.error("there is no ROOT joint before MOTION")
    spelt = unique_names(joint.name for joint in joints)
    # Nothing says which encoding it is, so a byte that is not UTF-8 is shown by its number, as in T\xeate.
    names = unique_names(n.encode(errors="surrogateescape").decode(errors="backslashreplace") for n in spelt)
    skeleton = Skeleton(
        names=names,
        parents=tuple(joint.parent for joint in joints),
        offsets=np.array([joint.offset for joint in joints]),
        end_parents=tuple(end.parent for end in ends),
        end_offsets=np.array([end.offset for end in ends]).reshape(-1, 3),
        rotation_orders=tuple(_rotation_order(joint.channels) for joint in joints),
        spellings={name: own for name, own in zip(names, spelt, strict=True) if name != own},
    )
    return skeleton, [joint.channels for joint in joints]


def _expect(words: _Words, expected: str) -> None:
    if (word := words.take()).upper() != expected:
        raise words.error(f"expected {expected!r} but found {word[:40]!r}")


def _offset(words: _Words) -> list[float]:
    return [number(words.take(), words.line) for _ in "xyz"]


def _end_site(words: _Words) -> list[float]:
    _expect(words, "{")
    _expect(words, "OFFSET")
    offset = _offset(words)
    _expect(words, "}")
    return offset


def _channels(words: _Words) -> list[Channel]:
    count = number(words.take(), words.line)
    if count not in range(len(_CHANNELS) + 1):
        raise words.error(f"a joint cannot have {count:g} channels")
    channels = []
    for _ in range(int(count)):
        if (word := words.take()).lower() not in _CHANNELS:
            raise words.error(f"{word[:40]!r} is not a channel, such as Xposition or Zrotation")
        channels.append(_CHANNELS[word.lower()])
    return channels


def _rotation_order(channels: list[Channel]) -> str:
    """All three axes, with any that the joint lacks at the end."""
    axes = ["XYZ"[axis] for kind, axis in channels if kind == "rotation"]
    return "".join(dict.fromkeys([*axes, *"ZXY"]))
