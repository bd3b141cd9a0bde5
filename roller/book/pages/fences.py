"""The kinds of fence that are not shown as code: our own blocks, stat blocks, and what another program would run."""

import re

from roller.book.pages.tree import PageNode

MAP = "An interactive map"
ENCOUNTER = "An encounter for Initiative Tracker"

_OTHER_PROGRAMS = {
    "dataview": "A Dataview query",
    "dataviewjs": "A Dataview script",
    "datacore(js|jsx|ts|tsx)": "A Datacore script",
    "query|tasks|base|folder-overview|ccard": "An Obsidian query",
    "leaflet|zoommap|text-mapper|mapview": MAP,
    "encounter(-table)?": ENCOUNTER,
    "statblock": "A creature from the Fantasy Statblocks bestiary",
    r"button|meta-bind[\w-]*|js-engine|calendarium|chart|chronos|timeline[\w-]*|aat-vertical|table-of-contents|toc"
    r"|custom-frames|iron-vault[\w-]*|audio-player": "A block for an Obsidian plugin",
    "metadata|template": "A tag for another site builder",
}


def language_of(fence: PageNode) -> str:
    """The first word after a fence's backticks, in lower case."""
    return fence.info.lower().partition(" ")[0]


def is_roller_block(node: PageNode) -> bool:
    return node.kind == "fence" and node.info.lower() == "roller"


def description_of(fence: PageNode) -> str:
    """What a reader is told in place of a fence that another program would run. Empty for any other fence."""
    if is_roller_block(fence):  # the usual one, which need not wait for the patterns to compile
        return ""
    for languages, description in _OTHER_PROGRAMS.items():
        if re.fullmatch(languages, language_of(fence)):
            return description
    return ""


def is_base_file(path: str) -> bool:
    """Whether a file is a query of Obsidian's Bases."""
    return path.lower().endswith(".base")


def is_shown_as_code(fence: PageNode) -> bool:
    return not (is_roller_block(fence) or description_of(fence))
