"""Labelled native controls for a rule's inputs. A control's `name` is its input's name."""

from collections.abc import Mapping
from typing import Any

from roller.mechanics.inputs import Choice, Flag, Input, Numeric, Values, Words
from roller.mechanics.numbers import Number, show
from roller.views.markup import Content, Html, button, h

NOT_PROSE = {"autocapitalize": "off", "autocorrect": "off", "spellcheck": "false"}


def as_typed(value: object) -> str:
    """Return a value as it stands in a control or a link."""
    if isinstance(value, bool):
        return "yes" if value else "no"
    return "" if value is None else str(value)


def field(scope: str, name: str, spec: Input, value: Any, rulings: Values | None = None) -> Html:
    """Draw an input's control with its label. `scope` keeps ids apart on a page, and `rulings` pick the presets."""
    identity = f"{scope}:{name}"
    common = control_attributes(identity, name)
    common["data_role"] = _role(spec)
    if spec.once:
        common["data_once"] = as_typed(spec.default)
    if spec.hint:
        common["aria_describedby"] += f" {identity}:hint"
    label = h("label", spec.label, for_=identity)
    body: Content
    presets: Content = None
    if isinstance(spec, Flag):
        kind = "flag"
        body = h("label", h("input", type="checkbox", checked=bool(value), **common), h("span", spec.label))
    elif isinstance(spec, Choice):
        options = (
            h("option", text, value=option, selected=str(option) == str(value)) for option, text in spec.options.items()
        )
        wide = any(len(text) > 16 for text in spec.options.values())
        kind = "wide" if wide else "choice"
        body = (label, h("select", options, **common))
    elif isinstance(spec, Numeric):
        kind = "number"
        body = (label, _stepper(spec, value, common))
        presets = _presets(name, spec, value, rulings or {})
    else:
        words = isinstance(spec, Words)
        typing = {"dir": "auto"} if words else NOT_PROSE
        kind = "wide" if words else "dice"
        body = (label, h("input", type="text", value=value, **common, **typing))
    hint = h("small.r-hint", spec.hint, id=f"{identity}:hint") if spec.hint else None
    return h(f"div.r-field.r-field--{kind}", body, h("div.r-under", presets, hint, error_slot(identity)))


def control_attributes(identity: str, name: str) -> dict[str, str]:
    """Return the attributes of a control that has an `error_slot`, and that a browser must not fill in by itself."""
    return {"id": identity, "name": name, "autocomplete": "off", "aria_describedby": f"{identity}:error"}


def text_box(identity: str, name: str, **attributes: object) -> Html:
    return h("input", type="text", **control_attributes(identity, name), **attributes)


def error_slot(identity: str) -> Html:
    """Draw the place for a control's error message."""
    return h("small.r-error", id=f"{identity}:error", aria_live="polite", data_keep=True)


def faces_field(scope: str, hint: str = "", order: str = "", played_with: str = "dice") -> Html:
    """Draw the box in which real dice or cards are typed. The module `faces_hint` has the words that fit a rule."""
    identity = f"{scope}:faces"
    control = text_box(identity, "faces", placeholder=hint or "What each die shows", enterkeyhint="go", **NOT_PROSE)
    clear = button("×", action="clear-faces", style="r-clear", aria_label=f"Clear the typed {played_with}")
    verb = {"dice": "rolled", "cards": "drew"}.get(played_with, "used")
    label = h("label", f"I {verb} real {played_with}", for_=identity)
    under = h("div.r-under", h("small.r-hint", order), error_slot(identity))
    return h("div.r-field.r-field--faces", label, h("div.r-clearable", control, clear), under)


def _role(spec: Input) -> str:
    """Return who sets an input: the group, the GM or the player."""
    if spec.ruling:
        return "ruling"
    return "challenge" if spec.challenge else "own"


def _stepper(spec: Numeric, value: object, common: Mapping[str, object]) -> Html:
    # A text control keeps whatever was typed, so that a mistake can be named. Phone number pads lack a minus sign.
    keyboard = None
    if spec.low >= 0:
        keyboard = "decimal" if spec.halves else "numeric"
    limits = {"data_low": spec.low, "data_high": spec.high}
    return h(
        "div.r-stepper",
        button("−", action="step", style="r-step", data_by=-1, data_quick=True, tabindex=-1, aria_label="Lower"),
        h("input", type="text", inputmode=keyboard, value=as_typed(value), **limits, **common),
        button("+", action="step", style="r-step", data_by=1, data_quick=True, tabindex=-1, aria_label="Raise"),
    )


def _presets(name: str, spec: Numeric, value: object, rulings: Values) -> Content:
    def select(presets: Mapping[str, Number], **attributes: object) -> Html:
        options = (
            h("option", f"{label} ({show(number)})", value=number, selected=str(number) == str(value))
            for label, number in presets.items()
        )
        blank = h("option", "Pick by name", value="")
        return h("select.r-presets", blank, options, data_for=name, aria_label=f"Presets: {spec.label}", **attributes)

    if not spec.presets_by:
        return select(spec.presets) if len(spec.presets) > 1 else None
    ruling, ladders = spec.presets_by
    return [
        select(presets, data_ruling=ruling, data_when=choice, hidden=choice != rulings[ruling])
        for choice, presets in ladders.items()
    ]
