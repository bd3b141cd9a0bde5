"""Where the links in a rule's labels lead. The browser draws a label from its Markdown, and knows no file names."""

import json
from collections.abc import Iterable

from roller.declared.sentence import every_span, read_sentence
from roller.mechanics.mechanic import Mechanic
from roller.site.page import PageContext
from roller.views.markup import Html, h


def with_label_links(html: Html, rules: Iterable[Mechanic], page: PageContext) -> Html:
    """Puts the addresses around a calculator or a sheet, where each <roller-link> in it looks for its own."""
    addresses = {}
    for rule in rules:
        spans = (span for label in (*rule.outcomes.values(), *rule.also) for span in every_span(read_sentence(label)))
        if not (links := [span for span in spans if span.kind in ("link", "wiki")]):
            continue
        game = page.folders.get(rule.game)
        source = game.page_of(rule.id.partition(".")[2]) if game else page.path
        for link in links:
            addresses[link.text] = page.book.index.destination(source, link).href
    return h("div", html, data_links=json.dumps(addresses)) if addresses else html
