"""A sentence of Markdown as HTML. It may come from a stored or imported request, so only known markup is made."""

import re
from collections.abc import Iterable

from roller.declared.sentence import Span, inline_dice, read_sentence
from roller.views.markup import Content, Html, button, h, join

_ELSEWHERE = re.compile(r"https?://|mailto:|#", re.IGNORECASE)


def sentence_html(markdown: str) -> Html:
    return spans_html(read_sentence(markdown))


def spans_html(spans: Iterable[Span]) -> Html:
    return join(map(_span, spans))


def inline_button(words: Content, label: str, **subject: str | None) -> Html:
    """A button in a sentence, with room beside it for the result. Its subject is `dice` or a `table`."""
    go = button(h("span", words), action="roll", style="r-inline", aria_label=f"Roll {label}")
    return h("roller-inline", go, h("span.r-result", role="status"), h("span.r-state"), data_state="static", **subject)


def _span(span: Span) -> Content:
    inner = spans_html(span.children)
    if span.kind == "code":
        dice = inline_dice(span.text)
        if not dice:
            return h("code", span.text)
        return dice.words if dice.table else inline_button(dice.notation, dice.notation, dice=dice.notation)
    if span.kind == "link" and _ELSEWHERE.match(span.text):
        return h("a", inner, href=span.text)
    if span.kind in ("link", "wiki"):  # only the page knows where the site's root and its files are
        return h("roller-link", h("a", inner), to=span.text)
    if span.kind in ("strong", "em", "del", "mark"):
        return h(span.kind, inner)
    return Html("<br>") if span.kind == "break" else span.text if span.kind == "text" else inner
