"""The Markdown extension. It gives Python-Markdown finished elements in place of text that it might misread.

A page of ours is drawn whole from its tree. On any other, only blocks, dice tables and our code spans are.
"""

import re
from bisect import bisect_left
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import replace
from functools import partial
from xml.etree.ElementTree import Element

from markdown import Markdown
from markdown.blockprocessors import BlockProcessor
from markdown.extensions import Extension
from markdown.inlinepatterns import InlineProcessor
from markdown.preprocessors import Preprocessor
from markdown.treeprocessors import Treeprocessor

from roller.book.book import Book
from roller.book.pages.fences import is_roller_block
from roller.book.pages.numbered_text import NumberedText
from roller.book.pages.page import Page
from roller.book.privacy.audience import AUTHOR
from roller.book.privacy.filter import PrivacyFilter
from roller.book.source_files import SourceFiles
from roller.book.vault import VaultSettings
from roller.games import built_in_games
from roller.site.config.settings import Settings
from roller.site.drawing.blocks import BlockDrawer
from roller.site.drawing.canvas import MARKER, Canvas
from roller.site.drawing.dice import code_span_html
from roller.site.page import PageContext

_CODE_SPAN = r"(?<![\\`])(`+)(?!`)(.+?)(?<!`)\1(?!`)"
_MARGIN = re.compile(r"(?:[ >]|(?:[-*+:]|\d+[.)]) )*")


class RollerExtension(Extension):
    """The Python-Markdown extension that draws Roller's pages.

    It works alone with the default settings. A site builder sets `page` before it converts each page.
    It may also set `error_handler`, a context manager around all drawing, to turn a RollerError into its own.
    """

    def __init__(self) -> None:
        super().__init__()
        self.page: PageContext | None = None
        self.error_handler: Callable[[], AbstractContextManager[object]] = nullcontext

    def extendMarkdown(self, md: Markdown) -> None:  # noqa: N802
        canvas = Canvas(md)
        md.preprocessors.register(
            _PageReader(canvas, self.page, self.error_handler), "roller", 29.9
        )  # before fenced code
        md.parser.blockprocessors.register(_MarkerProcessor(canvas, self.error_handler), "roller", 200)
        md.treeprocessors.register(_TreeStep(canvas.add_aliases), "roller_aliases", 4)  # after the headings have ids
        md.treeprocessors.register(_TreeStep(canvas.restore_addresses), "roller_addresses", -1)  # after MkDocs' checks


class _PageReader(Preprocessor):
    """Replaces the Markdown that we draw with marker lines."""

    def __init__(
        self, canvas: Canvas, page: PageContext | None, error_handler: Callable[[], AbstractContextManager[object]]
    ):
        super().__init__(canvas.md)
        self.canvas = canvas
        self.page = page
        self.error_handler = error_handler

    def run(self, lines: list[str]) -> list[str]:
        page = self.page or _standalone_context("\n".join(lines))
        with self.error_handler():
            if not page.is_native:
                return self._mark_roller_parts(page, lines)
            return [self.canvas.marker(BlockDrawer(self.canvas, page).draw_page)]

    def _mark_roller_parts(self, page: PageContext, lines: list[str]) -> list[str]:
        """Replace only the `roller` blocks and dice tables with markers.

        The text is read again as it arrives here, because the site's other plugins may have changed it.
        """
        self.md.inlinePatterns.register(_CodeSpans(self.md, page), "roller", 195)  # just ahead of code spans
        text = "\n".join(lines)
        if "roller" not in text.lower() and "|" not in text:
            return lines
        body = _numbered_as_in(page.source.text.body, text)
        source = Page(page.path, page.source.file, page.source.text._replace(body=body))
        drawer = BlockDrawer(self.canvas, replace(page, source=source))
        tables = (table for table in drawer.tables if table.rollables or table.problem)
        ours = [
            *filter(is_roller_block, source.tree.walk()),
            *(each.grid.node for each in tables if each.grid.node.kind == "table"),
        ]
        lines = list(lines)
        for node in sorted(ours, key=lambda node: -node.line):
            start = bisect_left(body.numbers, node.line)
            end = bisect_left(body.numbers, max(node.end, node.block_id_line + 1))
            opening = "".join(_MARGIN.findall(lines[start])[:1])
            margin = re.sub(r"(?:[-*+:]|\d+[.)]) +", " " * 4, opening)
            marker = self.canvas.marker(partial(drawer.draw_all, [node]))
            above = [opening + marker] if margin != opening else [margin.rstrip(), margin + marker]
            lines[start:end] = [*above, margin.rstrip()]
        return lines


def _numbered_as_in(original: NumberedText, text: str) -> NumberedText:
    """Numbers a text's lines as those of the `original`, from which MkDocs has dropped the blank lines at the top."""
    blank_lines = len(original.text) - len(original.text.lstrip("\n"))
    numbers = list(dict.fromkeys(original.numbers[blank_lines:]))
    numbers += range(numbers[-1] + 1, numbers[-1] + text.count("\n") + 2)
    return NumberedText(text, tuple(numbers[: text.count("\n") + 2]))


def _standalone_context(text: str) -> PageContext:
    """A one-page book, for Markdown that is converted outside a site."""
    files = SourceFiles("", {"Markdown.md": text})
    book = Book(PrivacyFilter(files, AUTHOR).vault(VaultSettings(lists_games=False)))
    settings = Settings(built_in_games(), built_in_games().slugs)
    return PageContext(settings, book, book.vault.page("Markdown.md"), is_native=False)


class _MarkerProcessor(BlockProcessor):
    """Draws what a marker line stands for."""

    def __init__(self, canvas: Canvas, error_handler: Callable[[], AbstractContextManager[object]]) -> None:
        super().__init__(canvas.md.parser)
        self.canvas, self.error_handler = canvas, error_handler

    def test(self, parent: Element, block: str) -> bool:
        return bool(MARKER.fullmatch(block.strip("\n")))

    def run(self, parent: Element, blocks: list[str]) -> None:
        with self.error_handler():
            self.canvas.draw(blocks.pop(0), parent)


class _TreeStep(Treeprocessor):
    """Runs a function on the finished element tree."""

    def __init__(self, step: Callable[[Element], None]) -> None:
        super().__init__()
        self.step = step

    def run(self, root: Element) -> None:
        self.step(root)


class _CodeSpans(InlineProcessor):
    """Draws our code spans, such as `dice: 2d6`, on a page that MkDocs draws."""

    def __init__(self, md: Markdown, page: PageContext) -> None:
        super().__init__(_CODE_SPAN, md)
        self.page = page

    def handleMatch(  # type: ignore[override]  # noqa: N802
        self, m: re.Match[str], data: str
    ) -> tuple[Element | str | None, int | None, int | None]:
        def line() -> int:
            spans: Sequence[int] = [node.line for node in self.page.source.tree.walk() if node.text == m[2].strip()]
            return spans[0] if spans else 1

        if (html := code_span_html(m[2].strip(), self.page, line)) is None:
            return None, None, None
        return self.md.htmlStash.store(html), m.start(), m.end()
