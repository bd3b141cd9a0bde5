"""A character's values as HTML: tracks of boxes, figures, and the controls that change them."""

from collections.abc import Iterable
from dataclasses import replace

from roller.errors import RollerError
from roller.mechanics.inputs import Choice, Input
from roller.play.character import Character, Row
from roller.play.fields import Capped, Clock, Passage, Track, Worked
from roller.play.wording import row_name, value_text
from roller.views.form import control_attributes, error_slot, field
from roller.views.markup import Content, Html, button, h
from roller.views.sheets.clock import wheel

_MOST_BOXES = 12


def control(character: Character, path: str) -> Html:
    """Draw the control that edits a field, or the value of one that is computed."""
    spec = character.spec(path)
    if isinstance(spec, Worked):
        return h("p.r-worked", h("span", spec.label), " ", h("b", value_text(character, path)), data_key=path)
    if isinstance(spec, Passage):
        return passage(f"sheet:{path}", path, spec, character[path])
    if path in character.unfit and isinstance(spec, Choice):  # so that any of today's options can be picked
        return field("sheet", path, replace(spec, options={"": value_text(character, path), **spec.options}), "")
    try:
        return field("sheet", path, character.spec_now(path), character[path])
    except RollerError:  # its limit cannot be worked out
        return field("sheet", path, spec, character.fields[path])


def passage(identity: str, name: str, spec: Input, text: str) -> Html:
    """Draw a box for text of several lines."""
    # HTML drops a line break that comes first in a textarea, so one is put there to be dropped.
    box = h("textarea", f"\n{text}", **control_attributes(identity, name), rows=4, dir="auto")
    return h("div.r-field.r-field--passage", h("label", spec.label, for_=identity), box, error_slot(identity))


def fields_html(character: Character, paths: Iterable[str], *, editing: bool) -> Html:
    """Draw a section's fields. A field that is only a track's maximum is left out, except while editing."""
    specs = {path: character.spec(path) for path in paths}
    boxed = {} if editing else {path: spec for path, spec in specs.items() if isinstance(spec, Track)}
    maxima = maxima_of(boxed.values())
    others = (control(character, path) for path in specs if path not in boxed and path not in maxima)
    return h("div.r-values", (track(character, path) for path in boxed), h("div.r-fields", others))


def maxima_of(specs: Iterable[Input]) -> set[str]:
    """Return the names of the fields that these show as their limits."""
    return {spec.limit for spec in specs if isinstance(spec, Capped) and isinstance(spec.limit, str)}


def track(character: Character, path: str) -> Html:
    """Draw a track as boxes, a wheel or a gauge. Tapping a box fills up to it, and the last full one empties."""
    spec = character.spec(path)
    assert isinstance(spec, Track)
    try:
        value = character[path]
        limit = int(character.limit(path))
    except RollerError:
        return control(character, path)
    figure = h("b", value_text(character, path))
    row = path.rpartition("/")[0]
    spoken = f"{row_name(Row(character, row))}: {spec.label}" if row else spec.label
    label = h("span.r-track-name", h("span", spec.label), " ", figure)
    if isinstance(spec, Clock) and 1 < limit <= _MOST_BOXES:
        drawn = wheel(path, spoken, value, limit)
        return h("div.r-clock", drawn, label, data_key=path, role="group", aria_label=spoken)
    if limit > _MOST_BOXES or spec.low < 0 or spec.halves:
        return h("div.r-track.r-track--long", control(character, path), figure, gauge(character, path), data_key=path)
    boxes = (
        button(
            action="set",
            style="r-box",
            data_path=path,
            data_to=max(number - 1 if number == value else number, spec.low),
            aria_label=f"{spoken} {number}",
            aria_pressed="true" if number <= value else "false",
        )
        for number in range(1, limit + 1)
    )
    return h("div.r-track", label, h("span.r-boxes", boxes), data_key=path, role="group", aria_label=spoken)


def gauge(character: Character, path: str) -> Content:
    """Draw how full a long track is, as a bar."""
    try:
        share = character[path] / (character.limit(path) or 1)
    except RollerError:
        return None
    return h("i.r-gauge", style=f"--share:{max(share, 0):.0%}")
