"""A character's values as HTML: tracks of boxes, figures, and the controls that change them."""

from collections.abc import Iterable

from roller.errors import RollerError
from roller.mechanics.inputs import Input, Words
from roller.mechanics.numbers import show
from roller.play.character import Character, Group
from roller.play.fields import Capped, Passage, Track, Worked
from roller.views.form import error_slot, field, identified
from roller.views.markup import Content, Html, button, h

_MOST_BOXES = 12


def value_text(character: Character, path: str) -> str:
    """As it reads on the sheet, such as "2/4". A formula that fails gives its reason."""
    spec = character.spec(path)
    try:
        if isinstance(spec, Capped):
            return f"{show(character[path])}/{show(character.limit(path))}"
        value = character[path]
    except RollerError as error:
        return str(error)
    return "" if value is None else show(value) if isinstance(spec, Worked) else spec.show(value)


def control(character: Character, path: str) -> Html:
    spec = character.spec(path)
    if isinstance(spec, Worked):
        return h("p.r-worked", h("span", spec.label), " ", h("b", value_text(character, path)), data_key=path)
    if isinstance(spec, Passage):
        return passage(f"sheet:{path}", path, spec, character[path])
    try:
        return field("sheet", path, character.spec_now(path), character[path])
    except RollerError:  # its limit cannot be worked out
        return field("sheet", path, spec, character.fields[path])


def passage(identity: str, name: str, spec: Input, text: str) -> Html:
    # HTML drops a line break that comes first in a textarea, so one is put there to be dropped.
    box = h("textarea", f"\n{text}", **identified(identity, name), rows=4, dir="auto")
    return h("div.r-field.r-field--passage", h("label", spec.label, for_=identity), box, error_slot(identity))


def fields_html(character: Character, paths: Iterable[str], *, editing: bool) -> Html:
    """A track stands for its maximum too, until the section is being edited."""
    specs = {path: character.spec(path) for path in paths}
    boxed = {} if editing else {path: spec for path, spec in specs.items() if isinstance(spec, Track)}
    maxima = maxima_of(boxed.values())
    others = (control(character, path) for path in specs if path not in boxed and path not in maxima)
    return h("div.r-values", (track(character, path) for path in boxed), h("div.r-fields", others))


def maxima_of(specs: Iterable[Input]) -> set[str]:
    """The fields that these show as their limits."""
    return {spec.limit for spec in specs if isinstance(spec, Capped) and isinstance(spec.limit, str)}


def track(character: Character, path: str) -> Html:
    """Tapping a box fills the track up to it, and tapping the last full one empties that."""
    spec = character.spec(path)
    assert isinstance(spec, Track)
    try:
        value, limit = character[path], int(character.limit(path))
    except RollerError:
        return control(character, path)
    figure = h("b", value_text(character, path))
    if limit > _MOST_BOXES or spec.low < 0 or spec.halves:
        return h("div.r-track.r-track--long", control(character, path), figure, gauge(character, path), data_key=path)
    boxes = (
        button(
            action="set",
            style="r-box",
            data_path=path,
            data_to=max(number - (number == value), spec.low),
            aria_label=f"{spec.label} {number}",
            aria_pressed="true" if number <= value else "false",
        )
        for number in range(1, limit + 1)
    )
    label = h("span.r-track-name", h("span", spec.label), " ", figure)
    return h("div.r-track", label, h("span.r-boxes", boxes), data_key=path, role="group", aria_label=spec.label)


def gauge(character: Character, path: str) -> Content:
    try:
        share = character[path] / (character.limit(path) or 1)
    except RollerError:
        return None
    return h("i.r-gauge", style=f"--share:{max(share, 0):.0%}")


def row_editor(character: Character, group: Group, row: str) -> Html:
    """A row with one field is a line of a list, and needs no more than a cross beside it."""
    name = f"Remove {group.item}"
    lone = len(group.fields) == 1
    remove = button("×" if lone else name, action="remove", style="r-quiet", data_row=row, aria_label=name)
    controls = (control(character, f"{row}/{each}") for each in group.fields)
    return h("div.r-line" if lone else "div.r-fields.r-row", controls, remove, data_key=row)


def row_summary(character: Character, group: Group, row: str) -> Html:
    """Its texts lead, and its other fields follow under their labels. Its tracks can be tapped."""
    texts, details, boxes = [], [], []
    maxima = maxima_of(group.fields.values())
    for name, spec in group.fields.items():
        text = value_text(character, f"{row}/{name}")
        if isinstance(spec, Track):
            boxes.append(track(character, f"{row}/{name}"))
        elif isinstance(spec, Words):
            texts.append(text)
        elif name not in maxima:
            details.append(h("span", f"{spec.label} ", h("b", text), " "))
    title = " + ".join(filter(None, texts)) or f"Unnamed {group.item}"
    return h("div.r-summary-row", h("bdi", title), " ", details, boxes, data_key=row)
