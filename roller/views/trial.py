"""Tries out a block or a whole Markdown file as it is typed, checking it as the site's build would."""

import re
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, nullcontext
from typing import NamedTuple

from roller.declared.calculator import read_calculator
from roller.declared.document import Entry, block_entry, lines_of, read_document
from roller.declared.draft import SLUG, Draft
from roller.declared.names import slug
from roller.declared.prose import headings, prose_only
from roller.declared.rule import HouseRule
from roller.errors import RollerError
from roller.mechanics.inputs import Rulings
from roller.play.catalogue import Catalogue
from roller.views.calculator import block_html
from roller.views.markup import Html, h, join
from roller.views.play import preview_html
from roller.views.tables import table_html

MAX_CHARACTERS = 200_000
MAX_BLOCKS = 50

_BLOCK_KEY = re.compile(r"\s*(?:title|inputs|steps|roll|outcomes|mechanic|sheet|fields|moves):")

Allowance = Callable[[], AbstractContextManager[object]]


class Trial(NamedTuple):
    """`file` is the Markdown to save, and `path` a good place for it."""

    html: Html
    path: str
    file: str


def try_text(text: str, games: Catalogue, rulings: Rulings, allowance: Allowance = nullcontext) -> Trial:
    """A whole file is given back as it was typed, and a bare block is given a heading and fences.

    `allowance` limits the work on each block.
    """
    try:
        if len(text) > MAX_CHARACTERS:
            raise RollerError(f"This has {len(text):,} characters and the limit is {MAX_CHARACTERS:,}. Split it up.")
        lines = lines_of(text)
        entries = read_document(text)
        if bare := _is_bare(lines, entries):
            entries = [block_entry("\n".join(lines), 0)]
        html = join(_shown(entries, games, rulings, allowance)) or h("p.r-note", "There is no block or table to try.")
    except RollerError as error:
        raise RollerError(f"Line {error.line or 1}: {error}", field="block") from None
    title = entries[0].title if bare else _heading(lines) or (entries[0].title if entries else "")
    has_sheet = any(entry.kind == "sheet" for entry in entries)
    path = "docs/YOUR-GAME/play.md" if has_sheet else f"docs/house-rules/{slug(title)}.md"
    return Trial(html, path, _as_file(title, text) if bare else text)


def _is_bare(lines: list[str], entries: list[Entry]) -> bool:
    """A line that starts with # may be a heading or a block's comment, so our own keys decide."""
    prose = prose_only(lines)
    return not entries and (any(map(_BLOCK_KEY.match, prose)) or (prose == lines and not _heading(lines)))


def _heading(lines: list[str]) -> str:
    return next((heading.text for heading in headings(prose_only(lines))), "")


def _shown(entries: list[Entry], games: Catalogue, rulings: Rulings, allowance: Allowance) -> Iterator[Html]:
    draft = _draft([entry for entry in entries if entry.kind != "table"], games, allowance)
    for number, entry in enumerate(entries, 1):
        with allowance(), entry.located():
            if entry.kind == "table":
                yield table_html(entry.written)
            elif entry.kind == "sheet":
                yield preview_html(draft.sheet(SLUG), rulings, draft.source)
            elif entry.kind == "part":
                yield h("p.r-note", f"The part “{entry.title}” is checked and drawn only when the site is built.")
            else:
                calculator = read_calculator(entry.written, draft, rulings)
                yield block_html("trial" if number == 1 else f"trial-{number}", calculator)
                yield join(h("p.r-note", note) for note in getattr(calculator.mechanic, "notes", ()))


def _draft(blocks: list[Entry], games: Catalogue, allowance: Allowance) -> Draft:
    if len(blocks) > MAX_BLOCKS:
        message = f"The workbench tries up to {MAX_BLOCKS} blocks at once. Try the rest apart."
        raise RollerError(message, line=blocks[MAX_BLOCKS].line)
    sheets = [entry for entry in blocks if entry.kind == "sheet"]
    if len(sheets) > 1:
        raise RollerError("A game has one sheet. Join this one to the first, or try it apart.", line=sheets[1].line)
    rules: list[HouseRule] = []
    for entry in (entry for entry in blocks if entry.kind == "rule"):
        with allowance():  # its own, so that a long check does not leave the odds with none
            rule = entry.rule(checked=True)
        if any(rule.name == other.name and "name" in rule.written | other.written for other in rules):
            message = f'The name "{rule.name}" is used twice in this game. Give one another name.'
            raise RollerError(message, line=entry.line + getattr(rule.written.get("name"), "line", 1))
        rules.append(rule)
    return Draft(rules, sheets[0].written if sheets else None, games)


def _as_file(title: str, block: str) -> str:
    heading = re.sub(r"[\\`*_{}\[\]#<>&]", lambda symbol: f"&#{ord(symbol[0])};", " ".join(title.split()))
    fence = "`" * max(3, *(len(run) + 1 for run in re.findall("`*", block)))
    return f"# {heading}\n\n{fence}roller\n{block.strip(chr(10)).rstrip()}\n{fence}\n"
