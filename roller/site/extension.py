"""The Markdown extension: `roller` blocks, inline dice and figures, and rollable tables."""

import re
from collections.abc import Sequence
from dataclasses import replace
from xml.etree.ElementTree import Element

from markdown import Markdown
from markdown.extensions import Extension
from markdown.inlinepatterns import InlineProcessor
from markdown.preprocessors import Preprocessor

from roller.declared.fences import Fence, roller_fences
from roller.games import built_in
from roller.site.inline import inline_content
from roller.site.page import PageContext
from roller.site.parts import block_content
from roller.site.rollable import RollableTables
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
        # Each goes just ahead of what would otherwise take its text: fenced code, code spans, abbreviations.
        md.preprocessors.register(_Blocks(md, page), "roller_blocks", 29)
        md.inlinePatterns.register(_Inline(md, page), "roller_inline", 195)
        md.treeprocessors.register(RollableTables(md, page), "roller_tables", 15)


class _Blocks(Preprocessor):
    def __init__(self, md: Markdown, page: PageContext) -> None:
        super().__init__(md)
        self.page = page
        self.finds_own_source = not page.source

    def run(self, lines: list[str]) -> list[str]:
        if self.finds_own_source:
            self.page.source = lines
        with self.page.mistakes_at(lambda error: self.page.line_of(*lines[(error.line or 1) - 1 :][:2])):
            fences = list(roller_fences(lines))
        converted, done = [], 0
        for fence in fences:
            converted += lines[done : fence.first]
            converted += ["", *(fence.indent + line for line in self._convert(fence, lines)), ""]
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
        with self.page.mistakes_at(lambda _: self.page.line_of(*m[0].splitlines())):
            content = inline_content(m[2].strip(), self.page)
        if content is None:
            return None, None, None
        return self.md.htmlStash.store(content), m.start(), m.end()
