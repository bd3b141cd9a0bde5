"""Reads one field of a sheet from what the host wrote for it, and decides its kind."""

import re
from math import inf
from typing import Any

from roller.declared.rule.inputs import HouseInput, check_name, implied_numbers, label_of, read_input
from roller.declared.rule.ranges import read_range
from roller.declared.sheet.field import Field
from roller.declared.yaml.layout import FIELD_KEYS
from roller.declared.yaml.nodes import mistake, settings_of, text_of
from roller.errors import quoted, unknown_name_error
from roller.mechanics.inputs import Flag, Input, Numeric, Words, parse_number
from roller.play.fields import Clock, FieldChoice, FieldDice, Track, Worked

PAGE_NAMES = ("name", "character", "faces")  # the controls that every play page has
LONGEST_TRACK = 999
LONGEST_TEXT = 2000

_KINDS = {  # the key that gives a field each kind, and the other keys that go with it
    "track": ("default", "roll"),
    "clock": ("default", "roll"),
    "is": (),
    "rows": ("from", "roll", "default", "out"),
    "list": ("from", "roll", "default", "out"),
    "dice": ("default", "roll"),
    "text": ("default", "roll"),
    "choices": ("default", "roll"),
}
_COMMON = ("label", "hint", "was", "private")


def name_field() -> Field:
    """Return the field `name`, which every character and row has."""
    return Field("name", "text", HouseInput(Words("Name")), {})


def read_field(name: str, written: object) -> Field:
    """Read one field. Its formulas are read later, by `Fields`, since they may use the fields below it."""
    if not re.fullmatch(r"[^\W\d]\w*", name):
        raise mistake(name, f"{quoted(name)} cannot name a field. Use one word, and put any longer name in label.")
    if name in PAGE_NAMES[1:]:
        raise mistake(name, f"The play page has its own {name}. Give this field another name, and a label.")
    if isinstance(written, str):
        if written.lower() not in ("text", "list", "dice"):
            return _input(name, _checked_word(name, written), {})
        written = {written: "yes"}
    if isinstance(written, list):
        raise mistake(written, f"{name} has a list, but no kind. Write {name}: {{choices: […]}}, or {name}: list.")
    if isinstance(written, dict):
        for key, inner in written.items():
            if key.lower() not in FIELD_KEYS and isinstance(inner, dict):
                raise mistake(key, f"{key} stands inside {name}. Unindent it, or write {name}: {{rows: {{{key}: …}}}}.")
    settings = settings_of(written, name, FIELD_KEYS, "{min: 0, max: 3, default: 1}")
    kind = next((kind for kind in _KINDS if kind in settings and kind != "choices"), "input")
    if "from" in settings and kind == "input":
        raise mistake(settings["from"], f"{name} has from, but no rows to fill. Add some, as in rows: {{hp: 0-99}}.")
    if "out" in settings and kind == "input":
        raise mistake(settings["out"], f"{name} has out, but no rows that could be out. Put out on a list.")
    listed = settings.get("choices")
    if kind == "input" and isinstance(listed, list) and not implied_numbers(listed):
        if not listed:
            raise mistake(name, f"{name} has no choices. List some, as in choices: [Scout, Healer].")
        kind = "choices"
    if kind == "input":
        return _input(
            name, {key: value for key, value in settings.items() if key not in ("was", "roll", "private")}, settings
        )
    for key in settings:
        if key not in (kind, *_KINDS[kind], *_COMMON):
            raise mistake(settings[key], f"{name} has both {kind} and {key}, which do not go together. Remove one.")
    label = str(text_of(settings.get("label", label_of(name)), "label"))
    spec: Input
    if kind in ("track", "clock"):
        spec = _track(name, label, settings, kind)
        kind = "track"
    elif kind == "is":
        spec = Worked(label, lambda _: 0)
    elif kind == "choices":
        words = [str(text_of(each, "A choice")) for each in settings["choices"]]
        spec = FieldChoice(label, {each: each for each in words})
        spec.default = spec.read(name, settings.get("default", words[0]))
    elif kind == "dice":
        check_name(name, "field")
        spec = _dice(name, label, settings)
    elif kind in ("rows", "list"):
        spec = Words(label)
    else:
        spec = Words(label, longest=LONGEST_TEXT)
        spec.default = str(spec.read(name, settings.get("default", "")))
    spec.hint = str(text_of(settings["hint"], "hint")) if "hint" in settings else ""
    found = Field(name, kind, HouseInput(spec), settings, is_private=_is_private(settings))
    if found.is_number:
        check_name(name, "field")
    return found


def _input(name: str, written: Any, settings: dict[str, Any]) -> Field:
    check_name(name, "field")
    # The default range would cut a roll off at 20.
    if isinstance(written, dict) and "roll" in settings and not {"max", "choices"} & written.keys():
        raise mistake(name, f"{name} is rolled, so it needs its range or its kind. Add min and max, or text: yes.")
    found = read_input(name, written)
    found.spec.challenge = False  # a character's own numbers never travel in the GM's link
    return Field(name, "input", found, settings, is_private=_is_private(settings))


def _is_private(settings: dict[str, Any]) -> bool:
    return bool(Flag("private").read("private", settings.get("private", "no")))


def _dice(name: str, label: str, settings: dict[str, Any]) -> FieldDice:
    """Read `{dice: 2d6}`, or `{dice: yes}`, which starts as a d6."""
    written = text_of(settings["dice"], "dice")
    is_bare = written.lower() in ("yes", "true")
    spec = FieldDice(label, has_own_default=not is_bare or "default" in settings)
    spec.default = spec.read(name, settings.get("default", "d6" if is_bare else written))
    return spec


def _checked_word(name: str, written: str) -> str:
    """Return a field's short form, or refuse one that looks like a mistyped kind or a formula."""
    if track := re.fullmatch(r"(track|clock)\s*(\d*)", written.lower()):
        kind, length = track[1], track[2] or 5
        raise mistake(written, f"A {kind} goes in brackets with its length. Write {name}: {{{kind}: {length}}}.")
    if not written:
        raise mistake(name, f"{name} is empty. Write text, list, or a range such as {{min: 0, max: 3}} after it.")
    if written.isalpha() and written.lower() not in ("yes", "no", "true", "false", "on", "off"):
        error = unknown_name_error("kind of field", written, ("text", "list", "dice"))
        raise mistake(written, f"{error} For a number, write a range such as 0-3, and for a box to tick, no.")
    if not written.isalpha() and re.search(r"[^\W\d]", written) and not read_range(written):
        raise mistake(written, f"{name} has a formula, but no kind. Write {name}: {{is: {written[:60]}}}.")
    return written


def _track(name: str, label: str, settings: dict[str, Any], kind: str) -> Track:
    top = text_of(settings[kind], kind)
    start = text_of(settings.get("default", "0"), "default")
    ends = read_range(top)
    if parse_number(top) is None and ends and ends[1] < inf:  # as a formula, 0-5 is -5
        raise mistake(top, f"A {kind} starts at 0 and needs only its length. Write {kind}: {ends[1]}.")
    high = LONGEST_TRACK if parse_number(top) is None else Numeric(kind, 1, LONGEST_TRACK).read(kind, top)
    track_type = Clock if kind == "clock" else Track
    spec = track_type(label, 0, high, default=0)
    if parse_number(start) is not None:
        spec.default = spec.read(name, start)
    return spec
