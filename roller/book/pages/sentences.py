"""Compiles inline Markdown into a `Sentence`: a table's cell, a rule's label, or a text that a sheet rolls."""

import re
from collections.abc import Callable, Iterable, Iterator
from copy import copy
from typing import Any

from roller.book.pages.tree import PageNode, parse_inline
from roller.declared.inline_dice import inline_dice
from roller.mechanics.sentence import Sentence, Span, sentence_of

LABEL_KEYS = ("outcomes", "also")
SHEET_SOURCE_KEYS = ("from", "roll", "add", "set")

_KIND_BY_TAG = {"strong": "strong", "b": "strong", "em": "em", "i": "em", "s": "del", "del": "del", "mark": "mark"}
_SUPERSCRIPTS = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")
_MAY_HAVE_MARKUP = re.compile(r"[\\`*_\[~=&<\n]|://|www\.")
_BREAK = Span("break")

AddressOf = Callable[[Span], str]
"""Gives the address that a link leads to, or "" if that is nowhere."""


def compile_markdown(markdown: str) -> Sentence:
    """A value's Markdown, in which HTML is only text and a new line is kept."""
    if isinstance(markdown, Sentence):
        return markdown
    line = getattr(markdown, "line", None)
    if not _MAY_HAVE_MARKUP.search(markdown):
        return Sentence(markdown, [Span("text", markdown)] if markdown else [], line)
    nodes = parse_inline(markdown.strip().replace("\n", "  \n"), [0], {"html_is_text": True})
    return Sentence(markdown, _spans(nodes), line)


def compile_nodes(nodes: Iterable[PageNode]) -> Sentence:
    """A parsed sentence. Of its HTML, only emphasis and line breaks are kept."""
    return join_lines([sentence_of(_spans(nodes))])


def join_lines(lines: Iterable[Sentence]) -> Sentence:
    """One sentence with a line break between each two, and with no empty line."""
    spans: list[Span] = []
    for span in (span for line in lines for span in (_BREAK, *line.spans)):
        is_at_line_start = not spans or spans[-1] == _BREAK
        if span.kind == "text" and is_at_line_start:
            span = Span("text", span.text.lstrip())
        if span != Span("text") and not (span == _BREAK and is_at_line_start):
            spans.append(span)
    return sentence_of(spans[:-1] if spans[-1:] == [_BREAK] else spans)


def compile_block(written: dict[str, Any], *, is_sheet: bool, address_of: AddressOf) -> dict[str, Any]:
    """The block with a `Sentence` for each text that has markup, and with its labels' links resolved."""

    def label(text: str) -> str:
        spans = compile_markdown(text).spans
        if spans == (Span("text", text),):
            return text
        return Sentence(text, _resolved(spans, address_of), getattr(text, "line", None))

    def rolled_text(text: str) -> str:
        return compile_markdown(text) if "[" in text or "`" in text else text

    if is_sheet:
        return _with_texts(written, SHEET_SOURCE_KEYS, rolled_text)
    return _with_texts(written, LABEL_KEYS, label)


def _with_texts(tree: Any, keys: tuple[str, ...], compiled: Callable[[str], str], is_under_a_key: bool = False) -> Any:
    """Compiles the texts that stand under any of these keys. A map that would change is copied."""
    match tree:
        case dict():
            changed = tree
            for key, value in tree.items():
                new = _with_texts(value, keys, compiled, is_under_a_key or key.lower() in keys)
                if new is not value:
                    changed = copy(tree) if changed is tree else changed
                    changed[key] = new
            return changed
        case [[str(target)]] if is_under_a_key and keys == SHEET_SOURCE_KEYS:  # a [[link]] with no quotes around it
            sentence = compile_markdown(f"[[{target}]]")
            return Sentence(sentence, sentence.spans, getattr(target, "line", None))
        case str() if is_under_a_key:
            return compiled(tree)
    return tree


def _resolved(spans: Iterable[Span], address_of: AddressOf) -> Iterator[Span]:
    for span in spans:
        children = tuple(_resolved(span.children, address_of))
        if span.kind in ("link", "wiki"):
            yield Span("link", address_of(span), children)
        else:
            yield span._replace(children=children)


def _spans(nodes: Iterable[PageNode]) -> tuple[Span, ...]:
    open_tags: list[tuple[str, list[Span]]] = [("", [])]

    def close_tag() -> None:
        tag, inside = open_tags.pop()
        if tag == "sup":  # or 20¹ would read as 201
            inside = [span._replace(text=span.text.translate(_SUPERSCRIPTS)) for span in inside]
        open_tags[-1][1].extend(inside if tag == "sup" else [Span(_KIND_BY_TAG[tag], "", tuple(inside))])

    for node in nodes:
        if node.kind != "html_inline":
            open_tags[-1][1].extend(_spans_of_node(node))
        elif found := re.match(r"<(/?)(\w+)", node.text):
            is_closing, tag = bool(found[1]), found[2].lower()
            if tag == "br" or (is_closing and tag in ("li", "p")):
                open_tags[-1][1].append(_BREAK)
            elif is_closing and tag == open_tags[-1][0]:
                close_tag()
            elif not is_closing and (tag in _KIND_BY_TAG or tag == "sup") and len(open_tags) < 10:
                open_tags.append((tag, []))
    while len(open_tags) > 1:
        close_tag()
    return tuple(open_tags[0][1])


def _spans_of_node(node: PageNode) -> Iterator[Span]:
    if node.kind in ("text", "softbreak"):
        yield Span("text", node.words)
    elif node.kind == "hardbreak":
        yield _BREAK
    elif node.kind in ("code_inline", "unrun_inline"):
        dice = inline_dice(node.text)
        yield Span("code", node.text.strip(), (Span("text", dice.words),) if dice else ())
    elif node.kind in ("wiki", "embed"):
        yield Span("wiki", node.target, (Span("text", PageNode("wiki", text=node.text, attrs=node.attrs).words),))
    elif node.kind in ("link", "image"):
        words = _spans(child for child in node.children if child.kind != "image")
        yield Span("link", node.target, words or (Span("text", "picture" if node.kind == "image" else node.target),))
    elif node.tag in _KIND_BY_TAG:
        yield Span(_KIND_BY_TAG[node.tag], "", _spans(node.children))
    else:
        yield from _spans(node.children)
