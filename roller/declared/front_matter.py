"""A page's front matter, as people write it for GitHub, Obsidian or Jekyll."""

import re
from typing import Any, NamedTuple

import yaml

from roller.declared.fences import FRONT_MATTER

_PAIR = re.compile(r"^([\w-]+):[ \t]*(\S.*?)[ \t]*$", re.MULTILINE)
_HEX_COLOUR = re.compile(r"^(colou?r:) *(#[0-9a-f]{3,8})\b", re.MULTILINE | re.IGNORECASE)


class FrontMatter(NamedTuple):
    """`unreadable` is the line at which it stopped being YAML, or 0."""

    values: dict[str, Any]
    body: str
    unreadable: int = 0

    def text(self, *names: str) -> str:
        """The first of these that is set to a word or a number."""
        values = {str(name).lower(): value for name, value in self.values.items()}
        found = (values[name] for name in names if values.get(name) and not isinstance(values[name], list | dict))
        return " ".join(str(next(found, "")).split())


def front_matter(page: str) -> FrontMatter:
    if not (fenced := FRONT_MATTER.match(page)):
        return FrontMatter({}, page)
    body = page[fenced.end() :]
    try:
        values = yaml.safe_load(_HEX_COLOUR.sub(r'\1 "\2"', fenced[1]))  # YAML would take the colour for a comment
    except (yaml.YAMLError, ValueError, RecursionError) as error:
        values, mark = None, getattr(error, "problem_mark", None)
        line = mark.line + 2 if mark else 2
    else:
        if isinstance(values, dict) or not fenced[1].strip():
            return FrontMatter(values or {}, body)
        line = 2
    if not _PAIR.match(fenced[1].lstrip()):  # prose between two horizontal rules
        return FrontMatter({}, page)
    # Nearly always a colon in a sentence, or no space after one, and then each line means just what it says.
    pairs = {name: value.strip("\"'") for name, value in _PAIR.findall(fenced[1])}
    said = all(_PAIR.fullmatch(each) for each in fenced[1].splitlines() if each.strip())
    return FrontMatter(pairs, body, 0 if said else line)
