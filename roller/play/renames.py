"""Carries stored values over to the fields that a sheet has renamed."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

from roller.mechanics.inputs import Input, Values

EarlierNames = Mapping[str, str | Sequence[str]]
"""The name or names that a field, a list or a "list/field" has had. They match in any letter case."""


def earlier_names(was: EarlierNames, name: str) -> Sequence[str]:
    """Return the names that a field has had."""
    names = was.get(name, ())
    return [names] if isinstance(names, str) else names


def apply_renames(
    stored: Values, was: EarlierNames, find: Callable[[str], Input | None]
) -> tuple[Values, dict[str, str]]:
    """Return the values under today's paths, and today's path for each old one. `find` gives the field at a path.

    If two old names are both stored, the first wins: it was in use last, since kept values are saved after live ones.
    """
    if not was:
        return stored, {}
    renamed = {}  # from a list's key (or "") and an old name, to today's name
    for path in was:
        list_key, _, name = path.rpartition("/")
        for old in earlier_names(was, path):
            renamed[list_key, old.lower()] = name
    values: dict[str, Any] = dict(stored)
    new_paths: dict[str, str] = {}
    filled = set()
    for old, value in stored.items():
        key, *rest = old.split("/")
        key = renamed.get(("", key.lower()), key)
        if rest:
            rest[-1] = renamed.get((key, rest[-1].lower()), rest[-1])
        new = "/".join([key, *rest])
        spec = find(new) if new != old else None
        if not spec:
            continue
        if find(old):  # the old name has gone to another field, so its value can be trusted only once
            values.setdefault(new, value)
            continue
        # A default may have been saved after the renaming, but before the sheet said what the field was.
        if new not in filled and stored.get(new, spec.default) == spec.default:
            values[new] = value
        del values[old]
        filled.add(new)
        new_paths[old] = new
    return values, new_paths
