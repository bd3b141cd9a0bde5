"""GitHub's and Obsidian's Markdown, so that notes read here as they do there."""

from markdown import Markdown

from roller.site.dialect.anchors import BlockIds, HeadingAliases
from roller.site.dialect.asides import Asides
from roller.site.dialect.blocks import GitHubBlocks
from roller.site.dialect.braces import WordsInBraces
from roller.site.dialect.callouts import CalloutKinds
from roller.site.dialect.links import Links, WikiLinks
from roller.site.page import PageContext

# Each extension's settings, and any other that does the same job.
_EXTENSIONS: dict[str, tuple[dict[str, object], str]] = {
    "markdown.extensions.tables": ({}, ""),
    "markdown.extensions.footnotes": ({}, ""),
    "markdown.extensions.md_in_html": ({}, ""),
    "markdown.extensions.sane_lists": ({}, "pymdownx.fancylists"),
    "pymdownx.escapeall": ({"hardbreak": True}, ""),
    "pymdownx.highlight": ({"use_pygments": False}, "markdown.extensions.codehilite"),
    "pymdownx.superfences": ({}, ""),
    "pymdownx.magiclink": ({}, ""),
    "pymdownx.mark": ({}, ""),
    "pymdownx.quotes": ({"callouts": True}, ""),
    "pymdownx.saneheaders": ({}, ""),
    "pymdownx.tasklist": ({}, ""),
    "pymdownx.tilde": ({"subscript": False}, ""),
}


def add_dialect(md: Markdown, page: PageContext) -> None:
    """An extension that the site has switched on itself keeps the site's settings."""
    parts = (*md.registeredExtensions, *md.preprocessors, *md.parser.blockprocessors, *md.inlinePatterns)
    present = {type(part).__module__ for part in parts}
    missing = {name: settings for name, (settings, rival) in _EXTENSIONS.items() if not {name, rival} & present}
    md.registerExtensions(list(missing), missing)
    md.preprocessors.register(Asides(md), "roller_asides", 23)  # after fences
    md.preprocessors.register(GitHubBlocks(md), "roller_github_blocks", 22)  # before HTML
    md.inlinePatterns.register(WikiLinks(md, page), "roller_wiki_links", 185)  # after code, before escapes
    md.treeprocessors.register(BlockIds(md), "roller_block_ids", 26)
    md.treeprocessors.register(CalloutKinds(md), "roller_callouts", 19)
    md.treeprocessors.register(WordsInBraces(md), "roller_braces", 9)  # before attr_list
    md.treeprocessors.register(HeadingAliases(md), "roller_heading_aliases", 4)  # after the headings have their ids
    md.treeprocessors.register(Links(md, page), "roller_links", 3)  # before MkDocs checks them
