"""The layout of a block: its keys, and what is nested under each.

It is checked without compiling the block, so it is cheap enough to judge every edit that might fix a mistake.
"""

from typing import Any

from roller.declared.yaml.nodes import Text, setting_in

CONTEST_KEYS = ("start", "next", "until")
RULE_KEYS = ("name", "title", "inputs", "steps", "roll", *CONTEST_KEYS, "value", "outcomes", "also", "wins")
CALCULATOR_KEYS = ("mechanic", *RULE_KEYS, "examples")
INPUT_KEYS = ("label", "hint", "default", "gm", "ruling", "min", "max", "choices", "dice", "once")
SHEET_KEYS = ("sheet", "fields", "scene", "turns", "card", "moves", "gm_moves", "sample")
_FIELD_KINDS = ("track", "clock", "is", "rows", "list", "text")
_TELLTALE_FIELD_KEYS = ("label", "hint", "was", "min", "max", "choices", "default", "gm", *_FIELD_KINDS, "roll", "from")
FIELD_KEYS = (*_TELLTALE_FIELD_KEYS, "dice", "out", "private")  # the last three are likely names for fields too
TELLTALE_MOVE_KEYS = ("rule", "inputs", "for", "at", "needs", "set", "add", "after")
MOVE_KEYS = (*TELLTALE_MOVE_KEYS, "several", "where")

_RULE_SECTIONS = ("inputs", "steps", "start", "next", "outcomes", "also")
_UNLIKELY_NAMES = ("title", "until", "wins", "default", "choices")  # for an input, a step or a tally


def misplaced_line(rule: object) -> tuple[object, str] | None:
    """Find a line of a rule that is valid YAML, but surely under the wrong key. Return its node and the cause."""
    if not isinstance(rule, dict):
        return None
    keys = {key.lower() for key in rule}
    section = ""  # the one just above
    for key, value in rule.items():
        is_unknown = key.lower() not in CALCULATOR_KEYS and ":" not in key
        if section and is_unknown and _continues_section(key, value, rule[section]):
            return key, f"{key[:40]} is not one of a rule's keys. A line that belongs under {section} must be indented."
        section = key if key.lower() in _RULE_SECTIONS else ""
        if section and isinstance(value, list) and value and all(isinstance(item, dict) for item in value):
            return value, f"The lines under {key} take no dashes."
        if section and isinstance(value, dict):
            for inner, setting in value.items():
                if inner.lower() not in keys and _belongs_at_top(inner.lower(), setting, key.lower(), keys):
                    return inner, f"{inner} is indented under {key}, but is one of the rule's own keys."
    return None


def is_well_laid_out(block: object) -> bool:
    """Return whether a block has the layout of its kind. It is strict, since it judges our guesses at a fix."""
    if not isinstance(block, dict):
        return False
    if setting_in(block, "show") is not None:
        return True
    if setting_in(block, "sheet") is not None:
        return _is_sheet(block)
    if not _has_only(block, CALCULATOR_KEYS) or misplaced_line(block):
        return False
    return all(_is_rule_setting(key.lower(), value) for key, value in block.items())


def describes_one_field(entries: object) -> bool:
    """Return whether what stands under a sheet's heading is one field's description, rather than fields."""
    if not isinstance(entries, dict):
        return isinstance(entries, str) and entries != ""
    # A field may have the name of a key, as in clock: {clock: 6}.
    are_fields = all(isinstance(value, dict) and key.lower() != "rows" for key, value in entries.items())
    keys = FIELD_KEYS if setting_in(entries, "rows") is not None else _TELLTALE_FIELD_KEYS
    return _has_only(entries, keys) and not are_fields


def _continues_section(key: str, value: object, section: object) -> bool:
    """Return whether an unknown key is a line of the section above it, rather than a misspelt key."""
    is_word = key.isalpha() and key.lower() != "otherwise"
    return section == "" or not is_word or _has_only(value, INPUT_KEYS)


def _belongs_at_top(key: str, setting: object, section: str, keys: set[str]) -> bool:
    """Return whether a key inside a section can only be the rule's own. An input may well be named roll or value."""
    if section == "inputs":
        if key == "outcomes" and isinstance(setting, dict):
            return not any(name.lower() in INPUT_KEYS for name in setting)
        if key in ("roll", "steps") and not keys & {"roll", "steps", "mechanic"}:
            return True
        return key in CALCULATOR_KEYS and isinstance(setting, list)
    is_formula = isinstance(setting, str) and (setting != "" or key not in _RULE_SECTIONS)
    return key in CALCULATOR_KEYS and not is_formula and setting_in(setting, "rule") is None


def _is_rule_setting(key: str, value: Any) -> bool:
    if key == "examples":
        return value == "" or (isinstance(value, list) and all(isinstance(item, dict) for item in value))
    if key == "wins":
        return not isinstance(value, dict)
    if key not in _RULE_SECTIONS:
        return _is_formula(value) if key in ("roll", "value", "until") else _is_text(value)
    if not isinstance(value, dict):
        return value == ""
    if any(name.lower() in _UNLIKELY_NAMES or (key == "next" and name.lower() == "value") for name in value):
        return False
    if key == "inputs":
        return all(_is_formula(each) or _has_only(each, INPUT_KEYS) for each in value.values())
    if key in ("outcomes", "also"):
        return all(map(_is_text, value.values()))
    return all(_is_formula(each) or _has_only(each, ("rule", "inputs")) for each in value.values())


def _is_sheet(sheet: dict[str, Any]) -> bool:
    if not _has_only(sheet, SHEET_KEYS) or not _is_text(setting_in(sheet, "sheet")):
        return False
    for key in ("fields", "scene", "moves", "gm_moves"):
        headings = setting_in(sheet, key) or {}
        if not isinstance(headings, dict) or not all(isinstance(entries, dict) for entries in headings.values()):
            return False
        if key in ("fields", "scene") and any(map(describes_one_field, headings.values())):
            return False
    panels = (moves for key in ("moves", "gm_moves") for moves in (setting_in(sheet, key) or {}).values())
    for moves in panels:
        for label, move in moves.items():
            if label in TELLTALE_MOVE_KEYS or not (_is_text(move) or _has_only(move, MOVE_KEYS)):
                return False
    return True


def _has_only(value: object, keys: tuple[str, ...]) -> bool:
    """Return whether a value is a map with no keys but these."""
    return isinstance(value, dict) and all(key.lower() in keys for key in value)


def _is_text(value: object) -> bool:
    return isinstance(value, Text) and value != ""


def _is_formula(value: object) -> bool:
    return isinstance(value, Text) and value != "" and "#" not in value
