"""A compiled sentence as HTML. It may come from a stored or imported request, so only known markup is made."""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import takewhile

from roller.declared.inline_dice import PLAIN_DICE, as_notation, inline_dice
from roller.errors import RollerError
from roller.mechanics.mechanic import NotationMechanic
from roller.mechanics.sentence import Span, spans_of
from roller.views.markup import Content, Html, button, h, join

_ELSEWHERE = re.compile(r"https?://|mailto:|#", re.IGNORECASE)


def sentence_html(sentence: str) -> Html:
    return spans_html(spans_of(sentence))


def spans_html(spans: Iterable[Span], *, taps_dice: bool = False) -> Html:
    return join(_span(span, taps_dice) for span in spans)


def inline_button(words: Content, label: str, **subject: str | None) -> Html:
    """A button in a sentence, with room beside it for the result. Its subject is `dice` or a `table`."""
    go = button(h("span", words), action="roll", style="r-inline", aria_label=f"Roll {label}")
    return h("roller-inline", go, h("span.r-result", role="status"), h("span.r-state"), data_state="static", **subject)


def with_plain_dice(text: str) -> Iterator[str]:
    """The text in pieces, with a quiet button, which is `Html`, for each roll in it."""
    done = 0
    for found in re.finditer(PLAIN_DICE, text):
        if tappable := _plain_dice_button(found[0]):
            # A line may break on either side of a button, which would strand a bracket or a full stop.
            before = "(" if text.endswith("(", done, found.start()) else ""
            following = text[found.end() : found.end() + 2]
            after = "".join(takewhile(lambda character: character in ").,;:", following))
            whole = h("span.r-with-dice", before, tappable, after) if before or after else tappable
            yield from (text[done : found.start() - len(before)], whole)
            done = found.end() + len(after)
    yield text[done:]


@lru_cache(maxsize=1000)
def _plain_dice_button(words: str) -> Html | None:
    notation = as_notation(words)
    try:
        NotationMechanic(notation)
    except RollerError:
        return None
    return inline_button(words, words, dice=notation, class_="r-plain-dice")


def _span(span: Span, taps_dice: bool) -> Content:
    inner = spans_html(span.children, taps_dice=taps_dice and span.kind not in ("link", "wiki"))
    if span.kind == "text":
        return with_plain_dice(span.text) if taps_dice else span.text
    if span.kind == "code":
        dice = inline_dice(span.text)
        if not dice:
            return h("code", span.text)
        return dice.words if dice.table else inline_button(dice.words, dice.notation, dice=dice.notation)
    if span.kind == "link" and _ELSEWHERE.match(span.text):
        return h("a", inner, href=span.text)
    if span.kind == "link" and span.text.startswith("/"):  # only the page knows where the site's root is
        return h("roller-link", h("a", inner), to=span.text)
    if span.kind in ("strong", "em", "del", "mark"):
        return h(span.kind, inner)
    return h("br") if span.kind == "break" else inner
