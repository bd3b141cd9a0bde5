"""Carries stored values over to the fields that a sheet has renamed."""

from collections.abc import Callable, Mapping
from typing import Any

from roller.mechanics.inputs import Input, Values


def carried_over(
    stored: Values, was: Mapping[str, str], find: Callable[[str], Input | None]
) -> tuple[Values, dict[str, str]]:
    """The values under today's paths, and the old path of each that moved.

    `was` maps a field, a list or "list/field" to its earlier name, and `find` gives today's field at a path.
    """
    if not was:
        return stored, {}
    renamed = {(new.rpartition("/")[0], old): new.rpartition("/")[2] for new, old in was.items()}
    values: dict[str, Any] = dict(stored)
    old_paths = {}
    for old, value in stored.items():
        key, *rest = old.split("/")
        key = renamed.get(("", key), key)
        new = "/".join([key, *rest[:-1], *(renamed.get((key, name), name) for name in rest[-1:])])
        if new == old or not (spec := find(new)):
            continue
        if find(old):  # the old name has gone to another field, so its value can be trusted only once
            if new not in stored:
                values[new] = value
            continue
        # A default may have been saved after the renaming, but before the sheet said what the field was.
        if stored.get(new, spec.default) == spec.default:
            values[new] = value
        del values[old]
        old_paths[new] = old
    return values, old_paths
