"""Joins the node's modules into a few, which do the same in about half as much of a board's memory.

A board keeps every module, name and constant in its heap. So numbers go in place of their names, what nothing
uses is left out, and variables get short names. Functions keep theirs, for tracebacks. A module that is
imported inside a function stays apart, and is still loaded only when it is needed.
"""

import ast
from collections.abc import Mapping

from kinesuit.flash.linking.bundles import bundle
from kinesuit.flash.linking.modules import find, flatten
from kinesuit.flash.linking.trimming import trim


def link(sources: Mapping[str, str], entry: str) -> dict[str, str]:
    """From sources by path, such as `core/node.py`, to new ones. The path `entry` is kept, and runs them."""
    modules = flatten(sources)
    trim(modules.values())
    return {f"{name}.py": _text(body) for name, body in bundle(modules, entry.removesuffix(".py")).items()}


def _text(body: list[ast.stmt]) -> str:
    for assignment in find(body, ast.Assign):
        match assignment:
            # With the brackets that `unparse` would add, MicroPython would build a tuple only to unpack it.
            case ast.Assign([ast.Tuple()], ast.Tuple([_, _, *_] as parts)):
                assignment.value = ast.Name(", ".join(map(ast.unparse, parts)))
    return ast.unparse(ast.fix_missing_locations(ast.Module(body, [])))
