"""Tries out a block or a whole Markdown file as it is typed, checking it as the site's build would."""

import re
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, nullcontext, suppress
from functools import partial
from typing import NamedTuple

from roller.book.book import Book
from roller.book.diagnostics import MistakeError
from roller.book.games import GameSource
from roller.book.pages.blocks import Block, CompiledBlock
from roller.book.pages.page import Page
from roller.book.privacy.audience import AUTHOR
from roller.book.privacy.filter import PrivacyFilter
from roller.book.source_files import SourceFiles
from roller.book.tables.pasted import as_markdown_table
from roller.book.tables.reading import Table
from roller.declared.draft import SLUG, Draft
from roller.declared.names import slug
from roller.declared.rule.calculator import read_calculator
from roller.errors import RollerError
from roller.mechanics.inputs import Rulings
from roller.mechanics.mechanic import Mechanic
from roller.play.catalogue import Catalogue
from roller.views.calculators.before_after_card import BEFORE_AND_AFTER, before_after_block, before_after_card
from roller.views.calculators.calculator import block_html
from roller.views.markup import Html, h, join
from roller.views.sheets.play_page import preview_html
from roller.views.tables.controls import table_html

MAX_CHARACTERS = 200_000
MAX_BLOCKS = 50

_BLOCK_KEY = re.compile(r"^\s*(?:inputs|steps|roll|outcomes|mechanic|sheet|fields|moves|until|show):", re.MULTILINE)
_PATH = "draft.md"

BudgetFactory = Callable[[], AbstractContextManager[object]]


class Trial(NamedTuple):
    """What the workbench shows for a draft. `file` is the Markdown to save, and `path` a good place for it."""

    html: Html
    path: str
    file: str


def try_text(text: str, games: Catalogue, rulings: Rulings, budget: BudgetFactory = nullcontext) -> Trial:
    """Check and preview what was typed in the workbench.

    A whole file is given back as it was typed, and a bare block is given a heading and fences. `budget` limits the
    work on each block.
    """
    if len(text) > MAX_CHARACTERS:
        raise RollerError(
            f"Line 1: This has {len(text):,} characters and the limit is {MAX_CHARACTERS:,}. Split it up.",
            field="block",
        )
    text = as_markdown_table(text) or text
    book = Book(PrivacyFilter(SourceFiles("", {_PATH: text}), AUTHOR).vault())
    page = book.vault.page(_PATH)
    try:
        tables = [table for table in book.index.tables(_PATH) if table.rollables or table.problem]
        blocks = book.blocks(page)
        bare = not (tables or blocks) and _is_bare_block(page, text)
        if bare:
            blocks = [CompiledBlock(Block(_PATH, page.file, 0, text), partial(book.index.address_of, _PATH))]
        source = GameSource("", "", [_PATH], lambda: blocks, lambda: games, book.entries)
        html = join(_previews(source, tables, rulings, budget)) or h("p.r-note", "There is no block or table to try.")
    except MistakeError as error:
        raise RollerError(f"Line {error.line}: {error.reason}", field="block") from None
    titles = [*(each.node.words for each in page.headings if not bare), *(block.title for block in blocks)]
    title = next(iter([*titles, *(each.title for table in tables for each in table.mechanics)]), "")
    # A starting point keeps its heading when its rule is given another title.
    rules = list(source.rule_blocks.values())
    name = rules[0].title if len(rules) == 1 and rules[0].setting("title") else title
    path = "docs/YOUR-GAME/play.md" if source.sheet_block else f"docs/house-rules/{slug(name)}.md"
    return Trial(html, path, _as_file(title, text) if bare else text)


def _is_bare_block(page: Page, text: str) -> bool:
    """Whether a text is a block's YAML with no fence, rather than Markdown.

    A line that starts with # may be a heading or a block's comment, so our own keys decide.
    """
    prose = "\n".join(node.text for node in page.tree.walk() if node.kind == "paragraph")
    is_markdown = any(node.kind in ("heading", "fence", "table") for node in page.tree.walk())
    return bool(_BLOCK_KEY.search(prose if page.front.names == [] else text)) or not is_markdown


def _previews(source: GameSource, tables: list[Table], rulings: Rulings, budget: BudgetFactory) -> Iterator[Html]:
    """Draw each block and table of a draft in order, then a comparison if it has just two rules."""
    blocks = source.blocks()
    if len(blocks) > MAX_BLOCKS:
        message = f"The workbench tries up to {MAX_BLOCKS} blocks at once. Try the rest apart."
        raise MistakeError(_PATH, blocks[MAX_BLOCKS].line, message)
    names = {block: name for name, block in source.rule_blocks.items()}
    for name in source.rule_blocks:
        with budget():  # its own, so that a long check does not leave the odds with none
            source.calculator(name)
    parts: list[Block | Table] = [*blocks, *tables]
    parts.sort(key=lambda part: part.line if isinstance(part, Block) else part.grid.line)
    for number, part in enumerate(parts, 1):
        if not isinstance(part, Block):
            yield table_html(part)
            continue
        with budget(), part.located():
            if part.kind == "sheet":
                draft = Draft(source.rules, part.written, source.sheet_book)
                yield preview_html(draft.sheet(SLUG), rulings, draft.source)
            elif part.setting("show") == BEFORE_AND_AFTER:
                yield before_after_block(f"trial-{number}", part.setting("of"), partial(_compared, source), rulings)
            elif part.kind == "part":
                yield h("p.r-note", f"The part “{part.title}” is checked and drawn only when the site is built.")
            else:
                if part in names:
                    calculator = source.calculator(names[part])
                else:
                    calculator = read_calculator(part.written, source.rules.resolver().find, rulings)
                yield block_html("trial" if number == 1 else f"trial-{number}", calculator)
                yield join(h("p.r-note", note) for note in getattr(calculator.mechanic, "notes", ()))
    yield from _comparison(source, rulings, budget)


def _comparison(source: GameSource, rulings: Rulings, budget: BudgetFactory) -> Iterator[Html]:
    """Draw a before-and-after card if the draft is two rules that can be compared."""
    rules = [source.rules.rule(name) for name in source.rule_blocks]
    if len(rules) == len(source.blocks()) == 2 and not any(rule.rule_steps for rule in rules):
        with budget(), suppress(RollerError):  # nobody asked, so two rules that cannot be compared are no mistake
            if rules[0].outcomes.keys() & rules[1].outcomes.keys() or not (rules[0].outcomes or rules[1].outcomes):
                yield before_after_card("trial-both", rules[0], rules[1], rulings)


def _compared(source: GameSource, name: str) -> Mechanic:
    """Find a rule to compare. One named with its game is the published one, not the draft."""
    with suppress(RollerError):
        return source.games.mechanic(name)
    return source.rules.resolver().find(name)


def _as_file(title: str, block: str) -> str:
    """Wrap a bare block in a heading and a fence."""
    heading = re.sub(r"[\\`*_{}\[\]#<>&]", lambda symbol: f"&#{ord(symbol[0])};", " ".join(title.split()))
    fence = "`" * max(3, *(len(run) + 1 for run in re.findall("`*", block)))
    return f"# {heading}\n\n{fence}roller\n{block.strip(chr(10)).rstrip()}\n{fence}\n"
