"""A page's properties where it shows them: Dataview's `=this.name` and `Home:: marsh`, and a game's facts."""

import re
from collections.abc import Iterator, Sequence
from typing import Any

from roller.book.layout import stem_of
from roller.book.pages.front_matter import Properties, normal_name
from roller.book.pages.tree import PageNode, parse_inline
from roller.declared.inline_dice import inline_dice

_KEY = r"[*_]{0,2}(?P<key>[^\W_][\w /'’-]{0,40}?)[*_]{0,2} ?::[*_]{0,2}"
_VALUE = r"(?P<value>(?>(?:[^\[\]()\n]|\[\[[^\[\]]*\]\]|\[[^\[\]]*\]\([^()]*\)|\([^()]*\))*))"
_IN_BRACKETS = re.compile(rf"(?P<code>(`+).+?\2)|(?<!\[)(?P<bracket>[\[(]){_KEY} *{_VALUE}[\])]")
_ON_ITS_LINE = re.compile(rf"{_KEY}(?: +(?P<value>.*)|$)")
_THIS = re.compile(
    r"""=\s*(?:(?:link|join|string)\(\s*)*this((?:\.[\w-]+|\[["'][^\[\]]+["']\]|\[\d+\])+)(?:\s*,\s*", ?"|\s*\))*\s*"""
)
_QUERY = re.compile(r"\$=.|=\s*(?:[\w(]*\(|this\b|\[\[)|(?:INPUT|VIEW|BUTTON)\[|encounter-|button[:-]|dice: ?\d*#")
_META_BIND_NAME = re.compile(r"\{([\w .-]+(?:\[\d+\])?)\}")
_META_BIND_VIEW = re.compile(r"VIEW\[(?P<template>(?:\{[\w .\[\]-]+\}|[^{}\[\]])+)\](?:\[(?P<kind>\w+).*\])?")
_ENCOUNTER = re.compile(r"encounter:\s*(.+)")
_CREATURE_COUNT = re.compile(r"(^|, *)([\dd+ -]+): *")
_NAME_IN_DICE = re.compile(r"(?<![\w.])(?:this\.)?(?![dD]\d|d[fF]\b)([^\W\d]\w*)(?![\w(])")
_NUMBER_OR_DICE = re.compile(r"-?(?:\d*d)?\d+(?: ?[-+] ?(?:\d*d)?\d+)*")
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
        name = stem_of(path)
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
        for node in (filled for child in parent.children for filled in self._filled(child)):
            if children and children[-1].kind == node.kind == "text":  # so that dice and their modifier are one roll
                children[-1].text += node.text
            else:
                children.append(node)
        parent.children = children

    def _filled(self, node: PageNode) -> list[PageNode]:
        if node.kind == "code_inline":
            return self._filled_code(node)
        if node.kind == "text" and ("{" in node.text or "<%" in node.text):
            text = _LIQUID.sub(lambda tag: as_markdown(self.get(tag[1])) or tag[0], node.text)
            pieces = _TEMPLATE_TAG.split(text)
            return [PageNode("unrun_inline" if at % 2 else "text", text=piece) for at, piece in enumerate(pieces)]
        self.fill(node)
        return [node]

    def _filled_code(self, code: PageNode) -> list[PageNode]:
        if query := _THIS.fullmatch(code.text):
            return self._value_for(code, self.get(query[1]), as_link="link(" in code.text.replace(" ", ""))
        if view := _META_BIND_VIEW.fullmatch(code.text):
            values = _META_BIND_NAME.sub(lambda name: as_markdown(self.get(name[1])), view["template"])
            is_one_name = _META_BIND_NAME.fullmatch(view["template"].strip())
            if is_one_name or view["kind"] == "text":  # anything else is arithmetic
                return self._value_for(code, values.strip(), as_link=view["kind"] == "link")
        if encounter := _ENCOUNTER.fullmatch(code.text):
            return read_value(_CREATURE_COUNT.sub(r"\1\2 ", encounter[1]), code.line)
        if _QUERY.match(code.text):
            code.kind = "unrun_inline"
        elif (dice := inline_dice(code.text)) and not dice.table:
            code.text = code.text.replace(dice.notation, _NAME_IN_DICE.sub(self._number_for, dice.notation), 1)
        return [code]

    def _value_for(self, code: PageNode, value: object, *, as_link: bool) -> list[PageNode]:
        if as_link and isinstance(value, str) and re.fullmatch(r"[^\[\]\n]+", value) and "://" not in value:
            return [PageNode("wiki", "a", line=code.line, attrs={"href": value}, source=code.source)]
        return self.shown(value, code.line) or [PageNode("span", "span", children=[PageNode("text", text=_UNSET)])]

    def _number_for(self, name: re.Match[str]) -> str:
        """A property's number or dice in place of its name. Any other word stays."""
        value = as_markdown(self.get(name[1])).replace("−", "-").removeprefix("+").strip()
        if re.fullmatch(r"\d+", value):
            return value
        return f"({value})" if _NUMBER_OR_DICE.fullmatch(value) else name[0]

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
