"""What search is told about a page: its words kept apart, its synonyms, and how it ranks against other pages."""

import html
import re
from collections.abc import Mapping
from pathlib import PurePosixPath
from typing import Any

# Pages that repeat a rule or talk about it rank below the page that states it.
_WEIGHTS = {"rulings": 0.5, "glossary": 0.4, "reference": 0.3, "gm-screen": 0.2, "play": 0.5, "index": 0.7}
_GUIDE_WEIGHT = 0.25
_SYNONYMS_LEAD = "Also: "  # overrides/assets/search.js knows a list of synonyms by this

_HEADING = re.compile(r"<h([1-6])( [^>]*)?>.*?</h\1>", re.DOTALL)
_SYNONYMS = re.compile(r' synonyms="([^"]*)"')
# Material would leave these out too, but only after parsing them, which is a tenth of a rebuild.
_EXCLUDED = re.compile(r'<(roller-\w+) [^<>]*\bdata-search-exclude="true"[^<>]*>.*?</\1>', re.DOTALL)
# Material's index keeps paragraphs and lists, and drops every other tag without leaving a space.
_RESHAPED = [
    (re.compile(pattern), replacement)
    for pattern, replacement in (
        (r"</t[dh]>\s*(?=<t[dh]\b)", r"\g<0> · "),
        (r"</dt>\s*<dd>", ": "),
        (r"<(?:tr|dt|dd)\b[^>]*>", "<p>"),
        (r"</(?:tr|dt|dd)>", "</p>"),
        (r"<br\b[^>]*>|</(?:div|summary|caption|figcaption|button|label|small)>", r"\g<0> "),
    )
]


def ranking(path: str, declared: object) -> dict[str, Any]:
    """A page's `search` front matter, with a boost that suits its kind unless it names its own."""
    weight = _GUIDE_WEIGHT if path.startswith("guide/") else _WEIGHTS.get(PurePosixPath(path).stem, 1)
    return {"boost": weight, **(declared if isinstance(declared, dict) else {})}


def searchable(content: str, front_matter: Mapping[str, Any]) -> str:
    """The page as the index should read it. It is never shown."""
    declared = front_matter.get("synonyms")
    declared = [declared] if isinstance(declared, str) else declared
    names = list(declared or ())
    if "<roller-sheet" in content:
        names.append("character sheet")
    of_page = html.escape(", ".join(str(name) for name in names if name))

    def with_synonyms(heading: re.Match[str]) -> str:
        return heading[0] + "".join(map(_paragraph, _SYNONYMS.findall(heading[2] or "")))

    content = _HEADING.sub(with_synonyms, _EXCLUDED.sub(" ", content))
    title = _HEADING.search(content)
    start = title.end() if title and title[1] == "1" else 0
    content = content[:start] + _paragraph(of_page) + content[start:]
    for pattern, replacement in _RESHAPED:
        content = pattern.sub(replacement, content)
    return content


def without_synonyms(content: str) -> str:
    """A page's HTML without the `synonyms` attributes, which mean nothing to a browser."""
    return _HEADING.sub(lambda heading: _SYNONYMS.sub("", heading[0]), content)


def _paragraph(synonyms: str) -> str:
    return f"<p>{_SYNONYMS_LEAD}{synonyms}</p>" if synonyms else ""
