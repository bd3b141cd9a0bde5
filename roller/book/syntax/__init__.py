"""The Markdown parser: markdown-it's GitHub syntax, and a rule for each thing that other programs add to it.

Only rules that turn text into tokens belong here. `roller.book.pages` builds a page's tree from the tokens.
"""

from markdown_it import MarkdownIt
from mdit_py_plugins.deflist import deflist_plugin
from mdit_py_plugins.footnote import footnote_plugin
from mdit_py_plugins.gfm_autolink import gfm_autolink_plugin

from roller.book.syntax.boxes import add_boxes
from roller.book.syntax.inlines import add_inlines
from roller.book.syntax.lines import add_lines
from roller.book.syntax.tables import add_tables

PARSER = MarkdownIt("commonmark", {"tasklists": True, "maxNesting": 100}).enable("strikethrough")
PARSER.use(deflist_plugin).use(gfm_autolink_plugin).use(footnote_plugin, move_to_end=False)
PARSER.use(add_boxes).use(add_tables).use(add_lines).use(add_inlines)
