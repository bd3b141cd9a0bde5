"""A page's properties where it shows them: Dataview's `=this.name` and `Home:: marsh`, and a game's facts."""

import re
from collections.abc import Iterator, Sequence
from typing import Any

from roller.book.pages.front_matter import Properties, normal_name
from roller.book.pages.tree import PageNode, parse_inline

_KEY = r"[*_]{0,2}(?P<key>[^\W_][\w /'’-]{0,40}?)[*_]{0,2} ?::[*_]{0,2}"
_VALUE = r"(?P<value>(?>(?:[^\[\]()\n]|\[\[[^\[\]]*\]\]|\[[^\[\]]*\]\([^()]*\)|\([^()]*\))*))"
_IN_BRACKETS = re.compile(rf"(?P<code>(`+).+?\2)|(?<!\[)(?P<bracket>[\[(]){_KEY} *{_VALUE}[\])]")
_ON_ITS_LINE = re.compile(rf"{_KEY}(?: +(?P<value>.*)|$)")
_THIS = re.compile(
    r"""=\s*(?:(?:link|join|string)\(\s*)*this((?:\.[\w-]+|\[["'][^\[\]]+["']\]|\[\d+\])+)(?:\s*,\s*", ?"|\s*\))*\s*"""
)
_QUERY = re.compile(r"\$=.|=\s*(?:[\w(]*\(|this\b|\[\[)|(?:INPUT|VIEW|BUTTON)\[|(?:encounter|button)[:-]|dice: ?\d*#")
_LIQUID = re.compile(r"\{\{ *page\.([\w.-]+) *\}\}")
_TEMPLATE_TAG = re.compile(r"(<%.{1,300}?%>|\{%.{1,300}?%\}|\{\{ *(?:site|page)\..{1,300}?\}\})")
_LINE_BREAK = re.compile(r"\s*(?:(?:\n|&NewLine;|</?(?:br|hr|p|ul|ol|li) ?/?>)\s*)+", re.IGNORECASE)
_UNSET = "–"


class PageProperties:
    """A page's values: its front matter, then the fields in its text.

    A value is Markdown, in which HTML is only text.
    """

    def __init__(self, path: str, front: Properties) -> None:
        self.front = front
        name = path.rpartition("/")[2].rpartition(".")[0]
        self.fields: dict[str, Any] = {"file": {"name": name, "link": name}}

    def with_fields_shown(self, markdown: str) -> str:
        """Takes in a paragraph's fields, and gives it back with each name in bold and each on its own line."""
        if "::" not in markdown:
            return markdown

        def shown(field: re.Match[str]) -> str:
            if field.groupdict().get("code"):
                return field[0]
            value = (field["value"] or "").strip()
            self.fields.setdefault(normal_name(field["key"]), value)
            if field.groupdict().get("bracket") == "(":  # round brackets hide the name
                return value
            return f"**{field['key'].strip()}:** {value}".strip()

        lines = _IN_BRACKETS.sub(shown, markdown).split("\n")
        for at, line in enumerate(lines):
            if field := _ON_ITS_LINE.fullmatch(line.strip()):
                lines[at] = f"{shown(field)}  "
                lines[max(at - 1, 0)] += "  "
        return "\n".join(lines).rstrip()

    def fill(self, parent: PageNode) -> None:
        """Puts the values in place of the queries in a sentence. One that needs more than a name is marked unrun."""
        children: list[PageNode] = []
        for node in parent.children:
            if node.kind == "code_inline" and (query := _THIS.fullmatch(node.text)):
                children += self.shown(self.get(query[1]), node.line) or [PageNode("text", text=_UNSET)]
                continue
            if node.kind == "code_inline" and _QUERY.match(node.text):
                node.kind = "unrun_inline"
            elif node.kind == "text" and "{{" in node.text:
                node.text = _LIQUID.sub(lambda tag: as_markdown(self.get(tag[1])) or tag[0], node.text)
            if node.kind == "text" and len(pieces := _TEMPLATE_TAG.split(node.text)) > 1:
                children += [
                    PageNode("unrun_inline" if at % 2 else "text", text=each) for at, each in enumerate(pieces)
                ]
                continue
            self.fill(node)
            children.append(node)
        parent.children = children

    def get(self, path: str) -> Any:
        """The value at a path such as `.stats[0]` or `file.name`, or None."""
        first, *rest = [normal_name(name) for name in re.findall(r"""[^.\[\]"']+""", path)] or [""]
        value = self.front.get(first) or self.fields.get(first)
        for name in rest:
            if isinstance(value, list):
                value = dict(enumerate(value))
            if not isinstance(value, dict):
                return None
            value = next((inner for key, inner in value.items() if normal_name(str(key)) == name), None)
        return value

    def shown(self, value: object, line: int) -> list[PageNode]:
        return read_value(as_markdown(value), line)

    def facts(self, names: Sequence[str]) -> Iterator[PageNode]:
        """The terms and meanings of a list, for those of these names that the page's front matter sets."""
        for name in names:
            line = self.front.line_of(name)
            if words := self.shown(self.front.get(name), line):
                yield PageNode("dt", "dt", children=[PageNode("text", text=label_of(name))], line=line)
                yield PageNode("cell", "dd", children=words, line=line)


def read_value(markdown: str, line: int) -> list[PageNode]:
    """Parses a property's value as a sentence that keeps its line breaks."""
    text = _LINE_BREAK.sub("  \n", markdown).strip()
    return parse_inline(text, [line], {"html_is_text": True})


def as_markdown(value: object) -> str:
    """A YAML value as one line of Markdown."""
    if isinstance(value, dict):
        return ", ".join(f"{name} {as_markdown(inner)}" for name, inner in value.items())
    if isinstance(value, list):
        is_wiki_link = len(value) == 1 and isinstance(value[0], list) and len(value[0]) == 1  # written with no quotes
        return f"[[{as_markdown(value[0])}]]" if is_wiki_link else ", ".join(filter(None, map(as_markdown, value)))
    return "" if value in (None, "null", "~") else str(value)


def label_of(name: str) -> str:
    """A property's name as a label: `hit_dice` is "Hit dice", and `ac` is "AC"."""
    words = name.replace("_", " ").replace("-", " ")
    return words.upper() if len(words) < 3 else words[0].upper() + words[1:]
