"""Decides whether the source of a fence that is not run may be shown: a query's, or any other program's."""

import re

from roller.book.entries.queries.pages import QueryPages

_HEADING = re.compile(r'\bas\s+"[^"\n]*"', re.IGNORECASE)
_NAMES = (
    r'"([^"]*)(?:"|$)',
    r"""'([^'"\n]*)'""",
    r"[“`]([^”`]*)",
    r"\[\[([^\[\]|#]*)",
    r"""(?im)\b(?:path|file(?:name)?|folder(?:Path)?|root)(?::| includes| does not include) *([^\s"].*)""",
    r"""(?i)\bfrom\s+([^\s"'#\[(!<-]\S*)""",
    r"""(?im)^[ \t-]*(?:action|link|note|template|templateFile|source|image):? +([^\s"'\[!].*)""",  # as of a button
)
# In any program's syntax, a word with a slash or a file's ending may be a path. A fraction or a date is none.
_WORD = re.compile(r"[\w/-]+(?:\.[\w/-]+)*")
_LOOKS_LIKE_A_PATH = re.compile(r"[^\W\d]/|\w\.(?:md|png|jpe?g|webp|svg|pdf|mp3|canvas|base)$")


def may_show_source(text: str, pages: QueryPages, here: str) -> bool:
    """Whether everything in a fence that could be the name of a folder or a file is that of one in the vault.

    Any other name may be a private one, and the vault cannot tell.
    """
    text = _HEADING.sub("", text)
    names = {name.strip() for pattern in _NAMES for name in re.findall(pattern, text)}
    outside_names = text
    for pattern in _NAMES:
        outside_names = re.sub(pattern, " ", outside_names)
    names.update(filter(_LOOKS_LIKE_A_PATH.search, _WORD.findall(outside_names)))
    return all(pages.under(name, here) or pages.follow(name, here).link.state == "found" for name in names)
