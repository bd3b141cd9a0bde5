"""A page's front matter, as people write it for GitHub, Obsidian or Jekyll. One bad line spoils no other."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from textwrap import dedent
from typing import Any

from roller.book.pages.numbered_text import Edit, NumberedText
from roller.declared.yaml.nodes import Text
from roller.declared.yaml.reader import MAX_CHARACTERS, read_yaml
from roller.errors import RollerError

_COMMENTS_ABOVE = r"(?>(?:\s+|<!--.*?-->|%%.*?%%)*)"
_FENCED = re.compile(
    rf"{_COMMENTS_ABOVE}(?P<whole>(?:---|\+\+\+)[ \t]*\n(?P<inside>.*?)^(?:---+|\.\.\.|\+\+\+)[ \t]*$\n?)",
    re.DOTALL | re.MULTILINE,
)
# With a line of dashes forgotten, or with none as MkDocs allows, it ends at a blank line. "Cost: 5" is a sentence.
_UNFENCED = re.compile(
    r"(?P<whole>\s*(?:---[ \t]*\n(?=[\w-]+:)|(?=(?:title|description|template|tags|(?:dg-)?publish(?:ed)?|draft):))"
    r"(?P<inside>(?:(?:[\w-]+:|[ \t]+\S|- ).*\n?)+))",
    re.IGNORECASE,
)
_NAME_AND_VALUE = re.compile(r"""["']?(\w[^:="'\n]{0,80}?)["']?[ \t]*[:=][ \t]*(.*)""", re.DOTALL)
_LOOKS_LIKE_A_SETTING = re.compile(r"""\{|["']?\w[\w .-]{0,40}["']?\s*[:=]|[^\s:*>|\[][^:.!?]{0,60}:(\s|$)""")
_PROPERTY = re.compile(r"^(?![ \t]*(?:#|$)).*(?:\n(?:[ \t\]}#-].*|(?=\n)))*", re.MULTILINE)
_NEEDS_YAML = re.compile(r"""\n|["'\[{|>&!]|.*\n\s*[^\s#]|# """)
_LIST_PROPERTIES = ("tags", "aliases", "synonyms", "hide", "facts")


@dataclass(frozen=True)
class Property:
    """One top-level entry. `text` is all of it as written, from the offset `start`. `name` is "" if it has none."""

    name: str
    written_value: str
    text: str
    start: int
    line: int

    @property
    def value(self) -> Any:
        """Text, a list, a map, or None. What is not YAML is its first line as it was written."""
        return self._reading[0]

    @property
    def unreadable_line(self) -> int:
        """The line at which it stops being YAML, or 0."""
        return self._reading[1]

    @property
    def is_too_long(self) -> bool:
        return len(self.written_value) > MAX_CHARACTERS

    @cached_property
    def _reading(self) -> tuple[Any, int]:
        written = self.written_value
        if not self.name:
            return None, self.line
        if not written:
            return None, 0
        first_line = written.partition("\n")[0][:MAX_CHARACTERS]
        is_wiki_link = written.startswith("[[") and written.endswith("]]") and '"' not in written
        if is_wiki_link or self.is_too_long or not _NEEDS_YAML.match(written):
            return Text(re.split(r"\s#(?:\s|$)", first_line)[0].strip(), self.line), 0
        try:
            return read_yaml(f"value: {written}".expandtabs(4))["value"], 0
        except RollerError as error:
            is_a_sentence = first_line == written and not written.startswith(("{", "&"))
            return Text(first_line.strip(), self.line), 0 if is_a_sentence else self.line + (error.line or 1) - 1


class Properties:
    """The properties in front matter or a stat block. A name may be asked for in any letter case."""

    def __init__(self, written: NumberedText) -> None:
        self.written = NumberedText(dedent(written.text.replace("\xa0", " ")), written.numbers)
        self.entries = list(self._read_entries())
        self._by_name = {normal_name(entry.name): entry for entry in self.entries if entry.name}

    def _read_entries(self) -> Iterator[Property]:
        for found in _PROPERTY.finditer(self.written.text):
            pair = _NAME_AND_VALUE.match(found[0])
            name, value = pair.groups() if pair else ("", "")
            yield Property(name, value.rstrip(), found[0], found.start(), self.written.number_at(found.start()))

    @property
    def names(self) -> list[str]:
        return list(self._by_name)

    def line_of(self, name: str) -> int:
        entry = self._by_name.get(normal_name(name))
        return entry.line if entry else 1

    def get(self, name: str) -> Any:
        entry = self._by_name.get(normal_name(name))
        return entry.value if entry else None

    def text(self, *names: str) -> str:
        """The first of these properties that is set to text, on one line."""
        for value in map(self.get, names):
            if value and isinstance(value, str):
                return " ".join(value.split())
        return ""

    def words(self, *names: str) -> list[str]:
        """The items of these lists, each written as a list or with commas. Anything nested in them is left out."""
        items = (item for name in names for item in _items_of(self.get(name)))
        return [item.strip() for item in items if isinstance(item, str) and item.strip()]

    def flag(self, name: str) -> bool | None:
        return parse_flag(self.text(name))

    def unreadable_lines(self) -> list[int]:
        """The lines that are not YAML, or that hold something other than a list of words where one is needed."""
        lines = {entry.unreadable_line for entry in self.entries if entry.unreadable_line}
        for name in _LIST_PROPERTIES:
            if any(not isinstance(item, str) or item.startswith("*") for item in _items_of(self.get(name))):
                lines.add(self.line_of(name))
        return sorted(lines)


def _items_of(value: object) -> list[object]:
    if isinstance(value, str):
        return list(value.split(","))
    if isinstance(value, list):
        return value
    return [value] if value else []


def parse_flag(word: str) -> bool | None:
    """True or False for a word that says yes or no, and None for any other."""
    if word.lower() in ("true", "yes", "on", "1"):
        return True
    if word.lower() in ("false", "no", "off", "0"):
        return False
    return None


def split_front_matter(source: NumberedText) -> tuple[NumberedText, NumberedText]:
    """Parts a file into its front matter, without the lines of dashes, and all the rest."""
    found = _FENCED.match(source.text)
    if not found or _is_prose(found["inside"]):
        found = _UNFENCED.match(source.text)
    if not found:
        return NumberedText.starting_at(1, ""), source
    front = NumberedText.starting_at(source.number_at(found.start("inside")), found["inside"])
    return front, source.edited([Edit(*found.span("whole"))])


def _is_prose(text: str) -> bool:
    """Whether what stands between two lines of dashes is prose between horizontal rules."""
    if re.search(r"^[a-z-]+(?:: *(true|false)\b|[^\w\n]+(true|false)\W*$)", text, re.IGNORECASE | re.MULTILINE):
        return False
    if re.fullmatch(r"[a-z-]+( [a-z-]+)?", text.strip()):  # a setting without its colon
        return False
    are_settings = [bool(_LOOKS_LIKE_A_SETTING.match(entry)) for entry in _PROPERTY.findall(dedent(text))]
    if not are_settings:
        return "\n\n" in text.strip()  # headings, which YAML would take for comments
    return not are_settings[0] and 2 * sum(are_settings) < len(are_settings)


def normal_name(name: str) -> str:
    """A property's name in one spelling. Dataview takes Hit Points, hit-points and hit_points for the same."""
    return re.sub(r"[\s_-]+", "_", name.strip().lower())
