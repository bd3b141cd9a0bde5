"""Slips of indentation that are still valid YAML, and so would otherwise be blamed on something else."""

from roller.declared.located import mistake
from roller.errors import quoted

_SECTIONS = ("inputs", "steps", "outcomes", "also")
_KEYS = ("name", "title", "roll", "value", "wins", "examples", "mechanic", *_SECTIONS)


def check_layout(block: object) -> None:
    if not isinstance(block, dict):
        return
    keys = {key.lower() for key in block}
    empty = ""  # a section with nothing under it, just above
    for key, value in block.items():
        if empty and key.lower() not in _KEYS:
            raise mistake(key, f"{quoted(key)} belongs under {empty}. Indent it and the lines like it by two spaces.")
        empty = key if key.lower() in _SECTIONS and value == "" else ""
        if key.lower() not in _SECTIONS or not isinstance(value, dict):
            continue
        for inner, setting in value.items():
            if inner.lower() not in keys and _is_misplaced(inner.lower(), setting, key.lower(), keys):
                raise mistake(inner, f"{inner} is indented under {key}. Unindent it, so that it lines up with {key}.")


def _is_misplaced(key: str, setting: object, section: str, keys: set[str]) -> bool:
    """An input or a step may well be named roll or value, so a key is blamed only where nothing else could be meant."""
    if section == "inputs":
        has_rule = bool(keys & {"roll", "steps", "mechanic"})
        if key == "outcomes" and isinstance(setting, dict):
            return not {name.lower() for name in setting} & {"min", "max", "default", "choices", "label", "hint", "gm"}
        return (key in ("roll", "steps") and not has_rule) or (key in _KEYS and isinstance(setting, list))
    return key in _KEYS and not isinstance(setting, str)
