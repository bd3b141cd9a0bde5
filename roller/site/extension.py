"""The Markdown extension: `roller` blocks, inline dice and figures, rollable tables, and GitHub's dialect."""

import re
from collections.abc import Sequence
from dataclasses import replace
from xml.etree.ElementTree import Element

from markdown import Markdown
from markdown.extensions import Extension
from markdown.inlinepatterns import InlineProcessor
from markdown.preprocessors import Preprocessor

from roller.declared.fences import Fence, roller_fences
from roller.declared.sentence import inline_dice
from roller.declared.tables import Notes
from roller.errors import RollerError
from roller.games import built_in
from roller.site.dialect import add_dialect
from roller.site.inline import inline_content
from roller.site.inline_dice import dice_content
from roller.site.page import PageContext
from roller.site.parts import block_content
from roller.site.rollable import RollableTables, StrayMarkers, TidyTables
from roller.site.settings import Settings
from roller.views.markup import Html, h

_CODE_SPAN = r"(?<![\\`])(`+)(?!`)(.+?)(?<!`)\1(?!`)"


class RollerExtension(Extension):
    """Stands alone with the default settings. A site builder sets `page` before it converts each page."""

    def __init__(self) -> None:
        super().__init__()
        self.page = PageContext(Settings(games := built_in(), games.slugs))

    def extendMarkdown(self, md: Markdown) -> None:  # noqa: N802
        page = replace(self.page)
        if not page.files:
            page.notes = Notes([page.path], lambda _: page.source)
        add_dialect(md, page)
        if not page.source:
            md.preprocessors.register(_OwnSource(md, page), "roller_source", 29.9)
        md.preprocessors.register(tables := TidyTables(md, page), "roller_tables", 29.5)
        md.treeprocessors.register(RollableTables(md, tables), "roller_tables", 27)
        md.postprocessors.register(StrayMarkers(md), "roller_tables", 1)
        # Each goes just ahead of what would otherwise take its text: fenced code, and code spans.
        md.preprocessors.register(_Blocks(md, page), "roller_blocks", 29)
        md.inlinePatterns.register(_Inline(md, page), "roller_inline", 195)


class _OwnSource(Preprocessor):
    """With no site builder, there is no file behind the text."""

    def __init__(self, md: Markdown, page: PageContext) -> None:
        super().__init__(md)
        self.page = page

    def run(self, lines: list[str]) -> list[str]:
        self.page.source = lines
        return lines


class _Blocks(Preprocessor):
    def __init__(self, md: Markdown, page: PageContext) -> None:
        super().__init__(md)
        self.page = page

    def run(self, lines: list[str]) -> list[str]:
        with self.page.mistakes_at(lambda error: self.page.line_of(*lines[(error.line or 1) - 1 :][:2])):
            fences = list(roller_fences(lines))
        converted, done = [], 0
        for fence in fences:
            converted += lines[done : fence.first]
            converted += [
                fence.indent + line if line else fence.indent.rstrip()
                for line in ("", *self._convert(fence, lines), "")
            ]
            done = fence.last + 1
        return converted + lines[done:]

    def _convert(self, fence: Fence, lines: Sequence[str]) -> list[str]:
        written = lines[fence.first : fence.last + 1]
        with self.page.mistakes_at(lambda error: self.page.line_of(*written) + (error.line or 0)):
            content = block_content(fence.text, self.page)
        return [self.md.htmlStash.store(h("div", content))] if isinstance(content, Html) else content.splitlines()


class _Inline(InlineProcessor):
    def __init__(self, md: Markdown, page: PageContext) -> None:
        super().__init__(_CODE_SPAN, md)
        self.page = page

    def handleMatch(  # type: ignore[override]  # noqa: N802
        self, m: re.Match[str], data: str
    ) -> tuple[Element | str | None, int | None, int | None]:
        try:
            dice = inline_dice(m[2])
            content = dice_content(dice, self.page) if dice else inline_content(m[2].strip(), self.page)
        except RollerError as error:
            content = None
            self.page.warn(self.page.line_of(*m[0].partition("|")[0].splitlines()), str(error))
        if content is None:
            return None, None, None
        return self.md.htmlStash.store(content), m.start(), m.end()
