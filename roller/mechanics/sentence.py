"""A compiled sentence, such as an outcome's label or a table's cell.

Only the build parses Markdown, in book/pages/sentences.py. The browser is given the spans.
"""

from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple, Self


class Span(NamedTuple):
    """A stretch of a sentence.

    `kind` is text, code, break, link, wiki, strong, em, del or mark. A link's `text` is its target. Code that rolls
    dice has the words to show for it as its `children`.
    """

    kind: str
    text: str = ""
    children: tuple["Span", ...] = ()


class Sentence(str):
    """A text with the `spans` that show it. Any other text is shown as it is."""

    spans: tuple[Span, ...]
    line: int | None

    def __new__(cls, text: str, spans: Iterable[Span] = (), line: int | None = None) -> Self:
        self = super().__new__(cls, text)
        self.spans = tuple(spans)
        self.line = line
        return self

    def __str__(self) -> str:
        return self


def sentence_of(spans: Iterable[Span]) -> Sentence:
    """The sentence whose text is these spans' words."""
    spans = tuple(spans)
    return Sentence(text_of_spans(spans).strip(), spans)


def spans_of(text: str) -> tuple[Span, ...]:
    if isinstance(text, Sentence):
        return text.spans
    return (Span("text", text),) if text else ()


def plain_text(text: str) -> str:
    """A sentence's words, without its markup."""
    return text_of_spans(spans_of(text)).strip()


def text_of_spans(spans: Iterable[Span]) -> str:
    text = ""
    for span in spans:
        if span.kind == "break":
            text = text.rstrip()
            text += "; " if text[-1:].isalnum() else " "
        elif span.kind in ("text", "code") and not span.children:
            text += span.text
        else:
            text += text_of_spans(span.children)
    return text


def every_span(spans: Iterable[Span]) -> Iterator[Span]:
    for span in spans:
        yield span
        yield from every_span(span.children)


def spans_from_json(spans: Any) -> tuple[Span, ...]:
    """Reads spans that JSON has turned into lists."""
    return tuple(Span(str(kind), str(text), spans_from_json(children)) for kind, text, children in spans)


def sentences_in(tree: object) -> dict[str, tuple[Span, ...]]:
    """The spans of each sentence in a block, which JSON would lose. `with_sentences` puts them back."""
    if isinstance(tree, Sentence):
        return {tree: tree.spans}
    values = tree.values() if isinstance(tree, dict) else tree if isinstance(tree, list | tuple) else ()
    return {text: spans for value in values for text, spans in sentences_in(value).items()}


def with_sentences(tree: Any, sentences: dict[str, Any]) -> Any:
    """A block from JSON, with each text that is among the `sentences` given its spans again."""
    if not sentences:
        return tree
    if isinstance(tree, dict):
        return {key: with_sentences(value, sentences) for key, value in tree.items()}
    if isinstance(tree, list):
        return [with_sentences(value, sentences) for value in tree]
    return Sentence(tree, spans_from_json(sentences[tree])) if tree in sentences else tree
