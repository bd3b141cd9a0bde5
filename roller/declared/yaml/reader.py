"""YAML as a tree of text. No value is converted, so a label such as No or 010 stays as it was written.

It is the one reader of blocks, front matter, stat blocks and mkdocs.yml. An alias is never expanded.
"""

import re
import unicodedata
from collections.abc import Iterator
from functools import lru_cache
from typing import Any

import yaml

from roller.declared.yaml.mistakes import explained, in_quotes
from roller.declared.yaml.nodes import Items, Map, Text, mistake
from roller.errors import RollerError, quoted

MAX_CHARACTERS = 20_000

_FRAME = yaml.StreamStartEvent, yaml.StreamEndEvent, yaml.DocumentStartEvent, yaml.DocumentEndEvent
_QUICK_LOADER = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
# Under these keys a host writes words, in which "#two" is more likely part of the text than a comment.
_WORDS = {"title", "label", "hint", "sheet"}
_ALL_WORDS = {"outcomes", "also", "sample"}


@lru_cache(maxsize=256)  # `mkdocs serve` reads every block again after each edit
def read_block(text: str) -> Any:
    """Lines are counted from 1 at the block's first line. The tree is shared, so nothing may change it."""
    if len(text) > MAX_CHARACTERS:
        raise RollerError(
            f"This block has {len(text):,} characters and the limit is {MAX_CHARACTERS:,}. Split it up.", line=1
        )
    # Pasted text brings no-break spaces and tabs, which YAML does not take for indentation.
    text = unicodedata.normalize("NFC", text).replace("\xa0", " ").expandtabs(4)
    if (tree := _BlockReader(text).read(_BlockLoader)) is None:
        raise RollerError("This block is empty. Add a roll, as in roll: 2d6, or remove the block.", line=1)
    return tree


def read_yaml(text: str, *, explain: bool = False) -> Any:
    """Whatever is YAML, or None for none. A refusal names its cure only with `explain`, which is ten times slower."""
    return _Reader(text).read(yaml.BaseLoader if explain else _QUICK_LOADER)


class _Reader:
    deepest = 20

    def __init__(self, text: str) -> None:
        self.text = text

    def read(self, loader: Any) -> Any:
        events = (event for event in yaml.parse(self.text, loader) if not isinstance(event, _FRAME))
        try:
            tree = self.node(first, events, ()) if (first := next(events, None)) else None
            if extra := next(events, None):
                raise RollerError("A block holds one rule. Start another block here.", line=_line(extra))
        except (yaml.MarkedYAMLError, yaml.reader.ReaderError) as error:
            raise explained(error, self.text) from None
        return tree

    def node(self, event: Any, events: Iterator[Any], path: tuple[str, ...]) -> Any:
        """`path` holds the keys that lead here."""
        if isinstance(event, yaml.AliasEvent):
            return Text(f"*{event.anchor}", _line(event))
        if isinstance(event, yaml.ScalarEvent):
            text = Text(self.words(event, path), _line(event))
            text.is_plain = not (event.style or event.tag)
            return text
        if len(path) == self.deepest:
            raise RollerError(f"The limit is {len(path)} levels of nesting. Remove some brackets.", line=_line(event))
        node: Items | Map = Items() if isinstance(event, yaml.SequenceStartEvent) else Map()
        node.line, pairs = _line(event), list[tuple[Text, Any]]()
        while not isinstance(child := next(events), yaml.CollectionEndEvent):
            key = self.node(child, events, (*path, ""))
            if isinstance(node, Items):
                node.append(key)
                continue
            if not isinstance(key, Text):
                raise mistake(key, 'A name must be plain text. Put one that starts with a bracket in "quotes".')
            self.check_key(key, child, node)
            node[key] = self.node(next(events), events, (*path, key.lower()))
            pairs.append((key, node[key]))
        if isinstance(node, Map):
            node.pairs = pairs
        return node

    def words(self, event: Any, path: tuple[str, ...]) -> str:
        return event.value.strip()

    def check_key(self, key: Text, event: Any, earlier: Map) -> None:
        """Any name will do."""


class _BlockReader(_Reader):
    """Also refuses what is YAML, but not what a host meant."""

    deepest = 8

    def node(self, event: Any, events: Iterator[Any], path: tuple[str, ...]) -> Any:
        if event.anchor or getattr(event, "tag", None):
            raise RollerError('Text that starts with *, & or ! must be in "quotes".', line=_line(event))
        return super().node(event, events, path)

    def words(self, event: Any, path: tuple[str, ...]) -> str:
        if event.style is not None:
            return event.value.strip()
        is_words = bool(path) and (path[-1] in _WORDS or path[0] in _ALL_WORDS)
        if cut := re.match(r" +#[^\s#].*" if is_words else r" +#\d.*", _rest_of_line(event)):
            whole = event.value + re.split(r", *\w+: |[}\]] *$", cut[0])[0]
            raise RollerError(
                f"A # starts a comment, which would cut this text short. Put it in quotes, as in {in_quotes(whole)}. "
                "If it is a comment, put a space after the #.",
                line=_line(event),
            )
        curly = re.fullmatch(r"“([^“”]*)”", event.value)  # a phone's idea of quotes
        return curly[1] if curly else event.value.strip()

    def check_key(self, key: Text, event: Any, earlier: Map) -> None:
        before = next(reversed(earlier.values()), None)
        if isinstance(before, str) and ":" not in key and not _rest_of_line(event).lstrip().startswith(":"):
            raise mistake(
                key,
                f"Inside brackets, text with a comma needs quotes. Write {in_quotes(f'{before}, {key}')}, "
                f"or else give {quoted(key)} a colon and a value.",
            )
        if key in earlier:
            raise mistake(key, f"{quoted(key)} is written twice here. Remove or change one.")


class _BlockLoader(yaml.BaseLoader):
    def scan_plain(self) -> Any:
        """A comma inside round brackets belongs to the text, so that {is: max(a, b)} needs no quotes."""
        scan: Any = super().scan_plain
        token = scan()
        while token.value.count("(") > token.value.count(")") and (
            comma := re.match(r", *(?=[^:{}\[\]#\n]*\))", self.prefix(200))
        ):
            self.forward(comma.end())
            rest = scan()
            token.value, token.end_mark = token.value + comma[0] + rest.value, rest.end_mark
        return token


def _rest_of_line(event: Any) -> str:
    end = event.end_mark
    return end.buffer[end.pointer : end.pointer + 200].partition("\n")[0].rstrip("\0")


def _line(event: Any) -> int:
    return event.start_mark.line + 1
