"""Decides whether the source of a query that is not run may be shown."""

import re

from roller.book.entries.queries.pages import Pages

_HEADING = re.compile(r'\bas\s+"[^"\n]*"', re.IGNORECASE)
_NAMES = (
    r'"([^"]*)(?:"|$)',
    r"""'([^'"\n]*)'""",
    r"[“`]([^”`]*)",
    r"\[\[([^\[\]|#]*)",
    r"""(?im)\b(?:path|file(?:name)?|folder(?:Path)?|root)(?::| includes| does not include) *([^\s"].*)""",
    r"""(?i)\bfrom\s+([^\s"'#\[(!<-]\S*)""",
)


def may_show_source(text: str, pages: Pages, here: str) -> bool:
    """Whether everything in a query that could be the name of a folder or a file is that of one in the vault.

    Any other name may be a private one, and the vault cannot tell.
    """
    text = _HEADING.sub("", text)
    names = {name.strip() for pattern in _NAMES for name in re.findall(pattern, text)}
    return all(pages.under(name, here) or pages.follow(name, here).link.state == "found" for name in names)
