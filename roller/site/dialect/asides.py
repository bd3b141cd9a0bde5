"""Takes out of the running text what a note's own program does not show there."""

import re

from markdown.preprocessors import Preprocessor

_ASIDE = re.compile(
    r"(?P<code>`[^`\n]+`)"
    r"|%%.*?%%"  # Obsidian's comment
    r"|(?<![\\\[])\^\[(?P<footnote>(?:[^\[\]\n]|\[\[?[^\[\]\n]*\]\]?)+)\](?![(\[])",
    re.DOTALL,
)
# Jekyll builds the SRDs on GitHub Pages. After a paragraph, its {: .class} means what Python-Markdown's does.
_JEKYLL_CONTENTS = re.compile(r"^ *(?:[-*]|1\.) .*\n *\{: ?toc ?\} *$", re.MULTILINE)
_JEKYLL_STYLE = re.compile(r"^(#.*| *</\w+> *|)\n {0,3}\{:[^{}\n]*\} *$", re.MULTILINE)


class Asides(Preprocessor):
    def run(self, lines: list[str]) -> list[str]:
        footnotes: list[str] = []

        def taken_out(aside: re.Match[str]) -> str:
            if not aside["footnote"]:
                return aside["code"] or ""
            mark = f"[^inline-{len(footnotes) + 1}]"
            footnotes.append(f"{mark}: {aside['footnote']}")
            return mark

        text = _JEKYLL_STYLE.sub(r"\1", _JEKYLL_CONTENTS.sub("\n[TOC]\n", "\n".join(lines)))
        return [*_ASIDE.sub(taken_out, text).split("\n"), "", *footnotes]
