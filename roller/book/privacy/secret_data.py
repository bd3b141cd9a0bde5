"""Finds the secrets in a page's data: its front matter, and the fences that are not shown as code."""

import json
import re
from collections.abc import Callable, Iterator
from typing import Any

from roller.book.diagnostics import Cause
from roller.book.pages.fences import ENCOUNTER, MAP, description_of, is_shown_as_code, language_of
from roller.book.pages.front_matter import Properties
from roller.book.pages.numbered_text import Edit, NumberedText
from roller.book.pages.tree import PageNode
from roller.book.privacy.block_marks import box_mark_in, classes_in, html_classes_in, mark_among
from roller.book.privacy.code import CodeMap
from roller.book.privacy.secret import Secret, secret_lines
from roller.book.privacy.vocabulary import MAY_HAVE_A_MARK, is_mark, is_secret_title

CutSecrets = Callable[[str], str]
"""Gives a text of Markdown without its secrets."""

_HIDDEN_CREATURE = re.compile(r"\bhidden\b(?!\W*(?:false|no)\b)", re.IGNORECASE)
_HIDDEN_INLINE_ENCOUNTER = re.compile(r"`encounter[^`\n]*\bhidden\b[^`\n]*`", re.IGNORECASE)
# Of several layers it takes only the first, since the others may be the GM's.
_MAP_PICTURE = re.compile(
    r"""^image:[\s"'!\[-]*([^\[\]|"'\n:]+\.(?:png|jpe?g|gif|svg|webp|avif))""", re.I | re.MULTILINE
)


def secrets_in_properties(properties: Properties, cut_secrets: CutSecrets, *, guesses: bool) -> Iterator[Secret]:
    """Properties with a secret name, and those with a secret in their value. Offsets are in `properties.written`."""
    for entry in properties.entries:
        if not (MAY_HAVE_A_MARK.search(entry.text) or "[!" in entry.text):
            continue
        end = entry.start + len(entry.text.rstrip())
        blank_lines = "\n" * entry.text.rstrip().count("\n")  # which keep the later lines' numbers
        if guesses and _is_secret_property(entry.name, entry.value):
            yield Secret(entry.start, end, Cause.GUESSED_PROPERTY, blank_lines)
        elif (public := _public_value(entry.value, cut_secrets, guesses)) != entry.value:
            rewritten = f"{entry.name}: {json.dumps(public, ensure_ascii=False)}" if public else ""
            yield Secret(entry.start, end, for_players=rewritten + blank_lines)


def _is_secret_property(name: str, value: object) -> bool:
    """Whether a property's name makes it secret.

    `gm: Robin` is not, but a list under `gm` or `private` is.
    """
    return is_secret_title(name) or (is_mark(name) and isinstance(value, list | dict))


def _public_value(value: Any, cut_secrets: CutSecrets, guesses: bool) -> Any:
    if isinstance(value, str):
        return cut_secrets(value)
    if isinstance(value, list):
        items = (item for item in value if not _is_secret_item(item, cut_secrets, guesses))
        return [_public_value(item, cut_secrets, guesses) for item in items]
    if isinstance(value, dict):
        names = (name for name in value if not (guesses and _is_secret_property(name, value[name])))
        return {name: _public_value(value[name], cut_secrets, guesses) for name in names if cut_secrets(name) == name}
    return value


def _is_secret_item(item: object, cut_secrets: CutSecrets, guesses: bool) -> bool:
    """Whether an item such as a stat block's trait is marked as a whole, by a flag or in its name."""
    if not isinstance(item, dict):
        return False
    name = str(item.get("name", ""))
    is_flagged = any(is_mark(key) and str(value).lower() in ("true", "yes") for key, value in item.items())
    return is_flagged or cut_secrets(name) != name or (guesses and is_secret_title(name))


def secrets_in_fences(code: CodeMap, cut_secrets: CutSecrets, *, guesses: bool) -> Iterator[Secret]:
    body = code.body
    for fence in code.tree.walk():
        if fence.kind != "fence" or is_shown_as_code(fence):
            continue
        if language_of(fence) == "statblock":
            yield from _in_stat_block(body, fence, cut_secrets, guesses)
        elif _has_a_mark(fence.text):  # no part of a rule or a query can be cut out
            yield secret_lines(body, fence.line, fence.end, Cause.UNCLEAR_MARK)
        elif description_of(fence) == ENCOUNTER:
            yield from _hidden_creatures(body, fence)
    for span in _HIDDEN_INLINE_ENCOUNTER.finditer(body.text):
        yield Secret(*span.span())


def maps_as_pictures(code: CodeMap) -> Iterator[Edit]:
    """Puts each map's picture in place of its fence, or else empties the fence. No edition can draw its pins."""
    body = code.body
    for fence in code.tree.walk():
        if fence.kind != "fence" or description_of(fence) != MAP:
            continue
        is_marked = mark_among(classes_in(fence.info))
        if (picture := _MAP_PICTURE.search(fence.text)) and not is_marked:
            margin = body.lines[fence.line].partition(fence.fence)[0]
            yield Edit(body.start_of(fence.line), body.start_of(fence.end), f"{margin}![[{picture[1]}]]\n")
        else:
            content_end = fence.end - 1 if fence.has_closing_line else fence.end
            yield Edit(body.start_of(fence.line + 1), body.start_of(content_end))


def _has_a_mark(text: str) -> bool:
    dotted_classes = classes_in(text) if re.search(r"\{:? ?\.", text) else []
    return bool(box_mark_in(text) or mark_among([*dotted_classes, *html_classes_in(text)]))


def _in_stat_block(body: NumberedText, fence: PageNode, cut_secrets: CutSecrets, guesses: bool) -> Iterator[Secret]:
    properties = Properties(NumberedText.starting_at(fence.line + 1, fence.text))
    if _is_secret_item({name: properties.get(name) for name in properties.names}, cut_secrets, guesses=False):
        yield secret_lines(body, fence.line, fence.end)
        return
    written = properties.written
    for secret in secrets_in_properties(properties, cut_secrets, guesses=guesses):
        first = written.number_at(secret.start)
        last = written.number_at(secret.end)
        margin = body.lines[first][: -len(written.lines[written.index_at(secret.start)])]
        lines = "".join(f"{margin}{line}\n" for line in secret.for_players.split("\n"))
        yield Secret(body.start_of(first), body.start_of(last + 1), secret.cause, lines)


def _hidden_creatures(body: NumberedText, fence: PageNode) -> Iterator[Secret]:
    """Each outermost item of a list, or any other line, that has the word hidden."""
    for item in re.finditer(r"^( *)-.*(?:\n\1 +.*)*|^.+", fence.text, re.MULTILINE):
        if _HIDDEN_CREATURE.search(item[0]):
            first = fence.line + 1 + fence.text.count("\n", 0, item.start())
            yield Secret(body.start_of(first), body.start_of(first + 1 + item[0].count("\n")))
