"""Makes the definitions of footnotes and links follow what uses them, wherever they stand."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from roller.book.pages.numbered_text import Edit, NumberedText
from roller.book.privacy.code import CodeMap

_USE = re.compile(r"\[([^\[\]\n]{1,200})\](?!:)")


class _Definition(NamedTuple):
    label: str
    first_line: int
    end_line: int


def with_definitions_in_use(before: CodeMap, after: NumberedText) -> NumberedText:
    """The text `after` a page's secrets were cut, with just the definitions that it uses.

    A definition that went with a secret comes back if the public text uses it, and one that only secrets used goes.
    """
    if "]:" not in before.body.text:
        return after
    texts = {definition.label: _text_of(before.body, definition) for definition in _definitions_in(before)}
    remaining = list(_definitions_in(CodeMap(after)))
    used = _labels_in(after.edited(_removal(after, definition) for definition in remaining).text) & texts.keys()
    pending = list(used)
    while pending:  # a footnote may cite another
        cited = (_labels_in(texts[pending.pop()]) & texts.keys()) - used
        used |= cited
        pending += cited
    edits = [_removal(after, definition) for definition in remaining if definition.label not in used]
    lost = sorted(used - {definition.label for definition in remaining})
    edits.append(Edit(len(after.text), len(after.text), "".join(f"\n\n{texts[label]}\n" for label in lost)))
    return after.edited(edits)


def _definitions_in(code: CodeMap) -> Iterator[_Definition]:
    for node in code.tree.walk():
        if node.footnote:
            yield _Definition(f"^{node.footnote.label}".casefold(), node.line, node.end)
    for label, reference in code.env.get("references", {}).items():
        yield _Definition(label.casefold(), *reference["map"])


def _labels_in(text: str) -> set[str]:
    return {" ".join(label.split()).casefold() for label in _USE.findall(text)}


def _removal(body: NumberedText, definition: _Definition) -> Edit:
    return Edit(body.start_of(definition.first_line), body.start_of(definition.end_line), "\n")


def _text_of(body: NumberedText, definition: _Definition) -> str:
    """A definition without the margin of the box or the list that it stands in."""
    lines = body.lines[definition.first_line : definition.end_line]
    margin = re.compile(rf"^[ \t>]{{0,{lines[0].index('[')}}}")
    return "\n".join([lines[0][lines[0].index("[") :], *(margin.sub("", line) for line in lines[1:])])
