"""A page's front matter, as people write it for GitHub, Obsidian or Jekyll. One bad line spoils no other."""

import re
from textwrap import dedent
from typing import Any

from roller.declared.yaml.nodes import Text
from roller.declared.yaml.reader import MAX_CHARACTERS, read_yaml
from roller.errors import RollerError

_LONGEST_TEXT = 500
_BEFORE = r"(?>(?:\s+|<!--.*?-->|%%.*?%%)*)"
_FENCED = re.compile(rf"{_BEFORE}(?:---|\+\+\+)[ \t]*\n(.*?)^(?:---+|\.\.\.|\+\+\+)[ \t]*$\n?", re.S | re.M)
# With a line of dashes forgotten, or with none as MkDocs allows, it ends at a blank line. "Cost: 5" is a sentence.
_UNFENCED = re.compile(
    r"\s*(?:---[ \t]*\n(?=[\w-]+:)|(?=(?:title|description|template|tags|(?:dg-)?publish(?:ed)?|draft):))"
    r"((?:(?:[\w-]+:|[ \t]+\S|- ).*\n?)+)",
    re.IGNORECASE,
)
_PAIR = re.compile(r"""["']?(\w[^:="'\n]{0,80}?)["']?[ \t]*[:=][ \t]*(.*)""", re.DOTALL)
_A_SETTING = re.compile(r"""\{|["']?\w[\w .-]{0,40}["']?\s*[:=]|[^\s:*>|\[][^:.!?]{0,60}:(\s|$)""")
_ENTRY = re.compile(r"^(?![ \t]*(?:#|$)).*(?:\n(?:[ \t\]}#-].*|(?=\n)))*", re.MULTILINE)
_NEEDS_YAML = re.compile(r"""$|["'\[{|>&!]|.*\n\s*[^\s#]|# """)


class Properties:
    """Names and their values, each read when it is asked for. A name may be in any letter case.

    `written` has each entry's line and text, and `unreadable` the lines that turned out not to be YAML.
    """

    def __init__(self, text: str = "", first_line: int = 1) -> None:
        self.written: list[tuple[int, str]] = []
        self.unreadable: set[int] = set()
        self._entries: dict[str, tuple[int, str]] = {}
        text, line, counted = dedent(text.replace("\xa0", " ")), first_line, 0
        for entry in _ENTRY.finditer(text):
            line, counted = line + text.count("\n", counted, entry.start()), entry.start()
            self.written.append((line, entry[0]))
            if pair := _PAIR.match(entry[0]):
                self._entries[folded_name(pair[1])] = line, pair[2].rstrip()
            else:
                self.unreadable.add(line)

    @property
    def names(self) -> list[str]:
        return list(self._entries)

    def line_of(self, name: str) -> int:
        return self._entries.get(folded_name(name), (1,))[0]

    def get(self, name: str) -> Any:
        """Text, a list, a map, or None. What is not YAML is its first line as it was written."""
        line, written = self._entries.get(folded_name(name), (0, ""))
        if not written:
            return None
        first = written.partition("\n")[0]
        is_wiki_link = written.startswith("[[") and written.endswith("]]") and '"' not in written
        if is_wiki_link or not (written.startswith("\n") or _NEEDS_YAML.match(written)):
            return Text(re.split(r"\s#(?:\s|$)", first)[0].strip(), line)
        try:
            if len(written) > MAX_CHARACTERS:
                raise RollerError("Too long to read")
            return read_yaml(f"value: {written}".expandtabs(4))["value"]
        except RollerError as error:
            if first != written or first.startswith(("{", "&")):
                self.unreadable.add(line + (error.line or 1) - 1)
            return Text(first[:_LONGEST_TEXT].strip(), line)

    def text(self, *names: str) -> str:
        """The first of these that is set to a word or a number."""
        found = next((value for value in map(self.get, names) if value and isinstance(value, str)), "")
        return " ".join(found[:_LONGEST_TEXT].split())

    def words(self, *names: str) -> list[str]:
        """Lists, each written as one or with commas. Anything nested in them is left out."""
        words = []
        for name in names:
            value = self.get(name) or []
            items = value.split(",") if isinstance(value, str) else value if isinstance(value, list) else [value]
            words += [item.strip() for item in items if isinstance(item, str) and item.strip()]
            if not all(isinstance(item, str) and not item.startswith("*") for item in items):
                self.unreadable.add(self.line_of(name))
        return words

    def flag(self, name: str) -> bool | None:
        return truth_of(self.text(name))


def truth_of(word: str) -> bool | None:
    word = word.lower()
    return True if word in ("true", "yes", "on", "1") else False if word in ("false", "no", "off", "0") else None


def split_front_matter(source: str) -> tuple[Properties, str, int]:
    """Also gives the rest of the page, and the line on which that starts."""
    found = _FENCED.match(source)
    if not (found and _is_not_prose(found[1])):
        found = _UNFENCED.match(source)
    if not found:
        return Properties(), source, 1
    first, after = (source.count("\n", 0, end) + 1 for end in (found.start(1), found.end()))
    return Properties(found[1], first), source[found.end() :], after


def _is_not_prose(text: str) -> bool:
    """A page may also open with prose between two horizontal rules."""
    are_settings = [bool(_A_SETTING.match(entry)) for entry in _ENTRY.findall(dedent(text))]
    has_a_flag = re.search(r"^[a-z-]+: *(true|false)\b", text, re.IGNORECASE | re.MULTILINE)
    is_only_headings = not are_settings and "\n\n" in text.strip()
    return bool(has_a_flag) or (
        not is_only_headings and (all(are_settings[:1]) or 2 * sum(are_settings) >= len(are_settings))
    )


def folded_name(name: str) -> str:
    """Dataview takes Hit Points, hit-points and hit_points for one name."""
    return re.sub(r"[\s_-]+", "_", name.strip().lower())
