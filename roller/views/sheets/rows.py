"""The rows of a sheet's lists as HTML: in brief, or open for editing."""

from roller.mechanics.inputs import Flag, Input, Numeric, Words
from roller.play.character import Character, Group, Row
from roller.play.fields import Track, Worked
from roller.play.limits import ENTRY_FIELD
from roller.play.wording import value_text
from roller.views.markup import Content, Html, button, h
from roller.views.sheets.fields import control, maxima_of, track

_MOST_DETAILS_UNDER_A_NAME = 3
_CACHE_SIZE = 1024
# Each entry holds its group, so that no other object can take the id that is in the key.
_summary_cache: dict[tuple[object, ...], tuple[Group, Html]] = {}


def vital_field(group: Group) -> str:
    """Return the number that says how a row is faring: its first track, or else its first number."""
    numbers = [name for name, spec in group.fields.items() if isinstance(spec, Numeric)]
    tracks = [name for name in numbers if isinstance(group.fields[name], Track)]
    return next(iter(tracks or numbers), "")


def row_editor(character: Character, group: Group, row: str) -> Html:
    """Draw a row with its controls. One with a single field is just a line with a cross beside it."""
    name = f"Remove {group.item}"
    lone = len(group.fields) == 1
    remove = button("×" if lone else name, action="remove", style="r-quiet", data_row=row, aria_label=name)
    shown = (name for name, spec in group.fields.items() if not _is_condition(spec))
    controls = (control(character, f"{row}/{each}") for each in shown)
    link = _linked(character, row, "Read")
    entry = link if isinstance(link, Html) else None
    return h("div.r-line" if lone else "div.r-fields.r-row", controls, entry, remove, data_key=row)


def row_summary(character: Character, group: Group, row: str, moves: str = "") -> Html:
    """Draw a row in brief, with the HTML of the GM's `moves` for it.

    A tap redraws every row and changes hardly any, so this is cached by how the row reads.
    """
    is_out = Row(character, row).is_out
    reading = [value_text(character, f"{row}/{name}") for name in group.fields]
    key = id(group), row, character.kept.get(f"{row}/{ENTRY_FIELD}"), is_out, moves, *reading
    if key not in _summary_cache:
        if len(_summary_cache) >= _CACHE_SIZE:
            _summary_cache.clear()
        _summary_cache[key] = group, _summary(character, group, row, is_out, moves)
    return _summary_cache[key][1]


def _summary(character: Character, group: Group, row: str, is_out: bool, moves: str) -> Html:
    """Draw a row's texts, then its other fields under their labels, and its tracks, which can be tapped.

    A row of the scene changes all evening, so its vital number can be stepped, and it can be removed at once.
    """
    texts, details, boxes = [], [], []
    maxima = maxima_of(group.fields.values())
    vital = vital_field(group) if group.scene else ""
    for name, spec in group.fields.items():
        path = f"{row}/{name}"
        text = value_text(character, path)
        if isinstance(spec, Track):
            boxes.append(track(character, path))
        elif name == vital:
            boxes.append(h("div.r-vital", control(character, path)))
        elif isinstance(spec, Words) and (name == "name" or "name" not in group.fields):
            texts.append(text)
        elif isinstance(spec, Flag) or _is_condition(spec):
            if text == "yes":
                details.append(h("span", h("b", spec.label), " "))
        elif text and name not in maxima:
            details.append(h("span", f"{spec.label} ", h("b", text), " "))
    title = " + ".join(filter(None, texts)) or f"Unnamed {group.item}"
    name_html = h("bdi", _linked(character, row, title))
    state = h("i.r-unseen", "out of the fight ") if is_out else None
    has_own_line = len(details) > _MOST_DETAILS_UNDER_A_NAME
    words = h("div.r-row-words", name_html, " ", state, None if has_own_line else details)
    tools = [button("✎", action="edit-row", style="r-quiet", data_row=row, aria_label=f"Edit {title}")]
    if group.scene:
        tools.append(button("×", action="remove", style="r-quiet", data_row=row, aria_label=f"Remove {title}"))
    return h(
        "div.r-summary-row",
        words,
        h("div.r-row-numbers", boxes),
        h("div.r-row-words.r-row-details", details) if has_own_line else None,
        h("div.r-row-moves", moves) if moves else None,
        h("div.r-row-tools", tools),
        data_key=row,
        data_out=is_out,
    )


def _is_condition(spec: Input) -> bool:
    return isinstance(spec, Worked) and spec.is_condition


def _linked(character: Character, row: str, text: str) -> Content:
    """Link a text to a row's entry in the book, if it has one. The page sets the address, and only within the site."""
    address = character.kept.get(f"{row}/{ENTRY_FIELD}")
    return h("roller-link", h("a", text), to=address, data_keep=True, data_key=f"{address} {text}") if address else text
