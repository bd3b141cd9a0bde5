"""Slips of indentation that are still valid YAML, and so would otherwise be blamed on something else."""

from roller.declared.yaml.nodes import mistake
from roller.errors import quoted

_SECTIONS = ("inputs", "steps", "start", "next", "outcomes", "also")
_KEYS = ("name", "title", "roll", "value", "until", "wins", "examples", "mechanic", *_SECTIONS)
_INPUT_KEYS = {"min", "max", "default", "choices", "label", "hint", "gm", "ruling"}


def check_indentation(block: object) -> None:
    if not isinstance(block, dict):
        return
    keys = {key.lower() for key in block}
    section = ""  # the one just above
    for key, value in block.items():
        if section and key.lower() not in _KEYS and ":" not in key and _has_slipped(key, value, block[section]):
            raise mistake(key, f"{quoted(key)} belongs under {section}. Indent it and the lines like it by two spaces.")
        section = key if key.lower() in _SECTIONS else ""
        if section and isinstance(value, list) and value and all(isinstance(each, dict) for each in value):
            raise mistake(value, f"The lines under {key} take no dashes. Remove the dash in front of each.")
        for inner, setting in value.items() if section and isinstance(value, dict) else ():
            if inner.lower() not in keys and _is_misplaced(inner.lower(), setting, key.lower(), keys):
                raise mistake(inner, f"{inner} is indented under {key}. Unindent it, so that it lines up with {key}.")


def _has_slipped(key: str, value: object, section: object) -> bool:
    """Whether an unknown key is a line of the section above it, rather than a misspelt key of ours."""
    is_word = key.isalpha() and key.lower() != "otherwise"
    looks_like_input = isinstance(value, dict) and {name.lower() for name in value} <= _INPUT_KEYS
    return section == "" or not is_word or looks_like_input


def _is_misplaced(key: str, setting: object, section: str, keys: set[str]) -> bool:
    """An input or a step may well be named roll or value, so a key is blamed only where nothing else could be meant."""
    if section == "inputs":
        has_rule = bool(keys & {"roll", "steps", "mechanic"})
        if key == "outcomes" and isinstance(setting, dict):
            return not {name.lower() for name in setting} & _INPUT_KEYS
        return (key in ("roll", "steps") and not has_rule) or (key in _KEYS and isinstance(setting, list))
    runs_a_rule = isinstance(setting, dict) and "rule" in map(str.lower, setting)
    return key in _KEYS and not isinstance(setting, str) and not runs_a_rule
