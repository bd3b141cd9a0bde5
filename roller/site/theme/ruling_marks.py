"""Marks on the words of a rule that are not the original's, each of which opens its reason in place.

The words are written as a link to a heading with the class `ruling` or `erratum`, and the paragraphs under that heading
are the reason. So a reason is written once, and the Markdown still makes sense where only links are understood.
"""

import html
import re
from collections.abc import Mapping
from typing import NamedTuple
from urllib.parse import urljoin

from roller.views.markup import Html, h, join

_KINDS = {"ruling": ("ours", "Our ruling, not in the original"), "erratum": ("erratum", "A mistake in the original")}
_HEADING = re.compile(r"<h([2-6]) ([^>]*)>(.*?)</h\1>((?:\s*<p>.*?</p>)*)", re.DOTALL)
_LINK = re.compile(r'<a href="([^"]*#[^"]+)"[^>]*>(.*?)</a>([.,;:]?)', re.DOTALL)
_PERMALINK = re.compile(r'<a class="headerlink".*?</a>')


class Reason(NamedTuple):
    """Why a ruling or an erratum was made: its heading, and the paragraphs under it."""

    kind: str
    title: Html
    text: Html


def reasons_in(pages: Mapping[str, str]) -> dict[str, Reason]:
    """Find the reasons in pages of HTML, which are keyed by address. Each is keyed by its heading's address."""
    reasons = {}
    for url, content in pages.items():
        for _, attributes, title, text in _HEADING.findall(content):
            named = dict(re.findall(r'(\w+)="([^"]*)"', attributes))
            for kind in _KINDS.keys() & named.get("class", "").split():
                reasons[f"/{url}#{named.get('id')}"] = Reason(
                    kind, _inline_html(_PERMALINK.sub("", title)), _inline_html(text)
                )
    return reasons


def add_marks(content: str, url: str, reasons: Mapping[str, Reason]) -> str:
    """A page's HTML with each link to a ruling or erratum turned into a mark."""

    def replacement(link: re.Match[str]) -> str:
        address = html.unescape(link[1])
        reason = None if "//" in address else reasons.get(urljoin(f"/{url}", address))
        return _mark(Html(link[2]), link[3], reason, address) if reason else link[0]

    return _LINK.sub(replacement, content)


def _mark(words: Html, punctuation: str, reason: Reason, address: str) -> Html:
    """The marked words with their reason. It opens by a checkbox, as <details> cannot stand in a sentence."""
    mark, caption = _KINDS[reason.kind]
    title = html.unescape(re.sub(r"<[^>]*>", "", reason.title))
    switch = h("input", type="checkbox", autocomplete="off", aria_label=f"{mark}: show why. {title}")
    why = h("span.r-why-caption", caption), h("a", reason.title, href=address), " ", h("span", reason.text)
    return h(
        "span.r-marked",
        h("span.r-marked-words", words),
        join(punctuation, "\N{WORD JOINER}"),
        h("label.r-mark", switch, h("span", mark)),
        h("span.r-why", why, role="note"),
        data_kind=reason.kind,
    )


def _inline_html(markup: str) -> Html:
    """HTML without its paragraphs and links, so that it can go inside a sentence of another page."""
    return Html(re.sub(r"</?(?:a|p)(?: [^>]*)?>", "", markup).strip())
