"""Gathers the flattened modules into bundles: one for each set of them that is always loaded together."""

import ast
from collections import defaultdict
from collections.abc import Mapping

from kinesuit.flash.linking.modules import Module, bound_by, find, flat_name

_OFTEN_CALLED = ("abs", "bytearray", "bytes", "int", "len", "max", "min")


def bundle(modules: Mapping[str, Module], entry: str) -> dict[str, list[ast.stmt]]:
    """Each one's statements, by its name. That of the entry stays as it was."""
    loaders: dict[str, set[str]] = defaultdict(set)
    _load(modules, entry, set(), loaders)
    groups: dict[frozenset[str], list[Module]] = defaultdict(list)
    for name in _in_order(modules, sorted(loaders)):
        own = name in loaders[name] and len(loaders[name]) > 1  # wanted by itself, and needed by another
        groups[frozenset([f"only {name}"] if own else loaders[name])].append(modules[name])
    bundles = {entry if g[-1].name == entry else flat_name(g[-1].name): g for g in groups.values()}
    homes = {
        name: home
        for home, group in bundles.items()
        for module in group
        for statement in module.body
        for name in bound_by(statement)
    }
    return {name: _statements(name, group, homes) for name, group in bundles.items()}


def _in_order(modules: Mapping[str, Module], names: list[str]) -> list[str]:
    """With all that they need, each after its own needs."""
    return list(dict.fromkeys(n for name in names for n in [*_in_order(modules, modules[name].needs), name]))


def _load(modules: Mapping[str, Module], root: str, loaded: set[str], loaders: dict[str, set[str]]) -> None:
    """Notes, for each module, the imports inside functions that may be the first to load it."""
    new = [name for name in _in_order(modules, [root]) if name not in loaded]
    for name in new:
        loaders[name].add(root)
    for name in new:
        for wanted in modules[name].wants:
            _load(modules, wanted, loaded | {*new}, loaders)


def _statements(name: str, group: list[Module], homes: Mapping[str, str]) -> list[ast.stmt]:
    body = [statement for module in group for statement in module.body]
    for late in find(body, ast.ImportFrom):
        late.module = homes[late.names[0].name]
    used = {found.id for found in find(body, ast.Name)}
    lines = []
    for statement in (statement for module in group for statement in module.imports):
        start = f"from {statement.module} " if isinstance(statement, ast.ImportFrom) else ""
        aliases = [alias for alias in find([statement], ast.alias) if (alias.asname or alias.name) in used]
        lines += [f"{start}import {ast.unparse(alias)}" for alias in aliases]
    lines += [
        f"from {homes[other]} import {other}" for other in sorted(used) if homes.get(other, name) != name
    ]
    # A board finds a global far sooner than a built-in, for which it first searches the globals in vain.
    lines += [f"{built_in} = {built_in}" for built_in in _OFTEN_CALLED if built_in in used]
    head = ast.parse("\n".join(dict.fromkeys(lines))).body
    renamed = [pair for module in group if module.by_name for pair in module.globals.items()]
    tail = [f"{old} = {new}" for old, new in renamed if old != new and new in homes and old not in used]
    return [*head, *body, *ast.parse("\n".join(tail)).body]
