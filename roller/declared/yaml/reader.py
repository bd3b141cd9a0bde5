"""YAML as a tree of text. No value is converted, so a label such as No or 010 stays as it was written.

It is the one reader of blocks, front matter, stat blocks and mkdocs.yml. An alias is never expanded.
"""

import re
import unicodedata
from collections.abc import Iterator
from functools import lru_cache
from typing import Any

import yaml

from roller.declared.yaml.layout import is_well_laid_out
from roller.declared.yaml.mistakes import YamlError, explain, syntax_error
from roller.declared.yaml.nodes import Items, Map, Text, mistake
from roller.errors import RollerError, quoted

MAX_CHARACTERS = 20_000
_SEARCH_BUDGET = 60_000  # characters that may be read again in the search for a fix

_FRAME = yaml.StreamStartEvent, yaml.StreamEndEvent, yaml.DocumentStartEvent, yaml.DocumentEndEvent
_QUICK_LOADER = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
# Under these keys a host writes words, in which "#two" is more likely part of the text than a comment.
_PROSE_KEYS = {"title", "label", "hint", "sheet"}
_PROSE_SECTIONS = {"outcomes", "also", "sample"}


@lru_cache(maxsize=256)  # `mkdocs serve` reads every block again after each edit
def read_block(text: str) -> Any:
    """Read a host's block into nodes.

    Lines are counted from 1 at the block's first line. The tree is shared, so nothing may change it.
    """
    if len(text) > MAX_CHARACTERS:
        raise RollerError(
            f"This block has {len(text):,} characters and the limit is {MAX_CHARACTERS:,}. Split it up.", line=1
        )
    # Pasted text brings no-break spaces and tabs, which YAML does not take for indentation.
    text = unicodedata.normalize("NFC", text).replace("\xa0", " ").expandtabs(4)
    try:
        tree = _BlockReader(text).read(_BlockLoader)
    except YamlError as error:
        raise explain_block(text, error) from None
    if tree is None:
        raise RollerError("This block is empty. Add a roll, as in roll: 2d6, or remove the block.", line=1)
    if isinstance(tree, Map):
        tree.source = text
    return tree


def explain_block(text: str, error: RollerError) -> RollerError:
    """Return an error that offers a fix for a block, or `error` itself if no small edit makes the block valid."""
    return explain(text, error, _is_valid_block, budget=_SEARCH_BUDGET)


def _is_valid_block(text: str) -> bool:
    try:
        return is_well_laid_out(_BlockReader(text).read(_BlockLoader))
    except RollerError:
        return False


def read_yaml(text: str, *, precise_errors: bool = False) -> Any:
    """Read any YAML text into nodes. An empty text gives None.

    An error names its cause reliably only with `precise_errors`, which is ten times slower.
    """
    return _Reader(text).read(yaml.BaseLoader if precise_errors else _QUICK_LOADER)


class _Reader:
    """Builds nodes from PyYAML's events."""

    max_depth = 20

    def __init__(self, text: str) -> None:
        self.text = text

    def read(self, loader: Any) -> Any:
        try:
            events = (event for event in iter(loader(self.text).get_event, None) if not isinstance(event, _FRAME))
            first = next(events, None)
            tree = self.node(first, events, ()) if first else None
            if extra := next(events, None):
                raise RollerError("A block holds one rule. Start another block here.", line=_line(extra))
        except (yaml.MarkedYAMLError, yaml.reader.ReaderError) as error:
            raise syntax_error(error, self.text) from None
        return tree

    def node(self, event: Any, events: Iterator[Any], path: tuple[str, ...]) -> Any:
        """Build the node that starts with `event`. `path` holds the keys that lead to it."""
        if isinstance(event, yaml.AliasEvent):
            return Text(f"*{event.anchor}", _line(event))
        if isinstance(event, yaml.ScalarEvent):
            text = Text(self.scalar_text(event, path), _line(event))
            text.is_plain = not (event.style or event.tag)
            text.is_folded = text.is_plain and _last_line(event) > text.line
            return text
        if len(path) == self.max_depth:
            raise RollerError(f"The limit is {len(path)} levels of nesting. Remove some brackets.", line=_line(event))
        node: Items | Map = Items() if isinstance(event, yaml.SequenceStartEvent) else Map()
        node.line = _line(event)
        pairs: list[tuple[Text, Any]] = []
        while not isinstance(child := next(events), yaml.CollectionEndEvent):
            key = self.node(child, events, (*path, ""))
            if isinstance(node, Items):
                node.append(key)
                continue
            if not isinstance(key, Text):
                raise YamlError('A name that starts with a bracket needs "quotes".', line=key.line)
            self.check_key(key, child, node)
            node[key] = self.node(next(events), events, (*path, key.lower()))
            pairs.append((key, node[key]))
        if isinstance(node, Map):
            node.pairs = pairs
        return node

    def scalar_text(self, event: Any, path: tuple[str, ...]) -> str:
        return event.value.strip()

    def check_key(self, key: Text, event: Any, earlier: Map) -> None:
        """Refuse a key that cannot follow the `earlier` pairs. This reader accepts any."""


class _BlockReader(_Reader):
    """A reader that also refuses what is valid YAML, but not what a host meant."""

    max_depth = 8

    def node(self, event: Any, events: Iterator[Any], path: tuple[str, ...]) -> Any:
        if event.anchor or getattr(event, "tag", None):
            raise YamlError('Text that starts with *, & or ! must be in "quotes".', line=_line(event))
        return super().node(event, events, path)

    def scalar_text(self, event: Any, path: tuple[str, ...]) -> str:
        if event.style:
            return event.value.strip()
        is_prose = bool(path) and (path[-1] in _PROSE_KEYS or path[0] in _PROSE_SECTIONS)
        rest = _rest_of_line(event)
        if "#" in rest and re.match(r" +#[^\s#]" if is_prose else r" +#\d", rest):
            raise YamlError(
                "A # cuts this text short. A comment needs a space after its #, and text with a # needs quotes.",
                line=_line(event),
            )
        curly = "“" in event.value and re.fullmatch(r"“([^“”]*)”", event.value)  # a phone's idea of quotes
        return curly[1] if curly else event.value.strip()

    def check_key(self, key: Text, event: Any, earlier: Map) -> None:
        before = next(reversed(earlier.values()), None)
        if isinstance(before, str) and ":" not in key and not _rest_of_line(event).lstrip().startswith(":"):
            cause = f"{quoted(key)} has no colon and value. Inside brackets, text with a comma needs quotes."
            raise YamlError(cause, line=key.line)
        if key in earlier:
            raise mistake(key, f"{quoted(key)} is written twice here. Remove or change one.")


class _BlockLoader(yaml.BaseLoader):
    """PyYAML's own loader, and never libyaml: that differs inside brackets, and the workbench does not have it."""

    def scan_plain(self) -> Any:
        """Scan unquoted text. A comma in round brackets belongs to it, so {is: max(a, b)} needs no quotes."""
        scan: Any = super().scan_plain
        token = scan()
        while token.value.count("(") > token.value.count(")"):
            comma = re.match(r", *(?=[^:{}\[\]#\n]*\))", self.prefix(200))
            if not comma:
                break
            self.forward(comma.end())
            rest = scan()
            token.value += comma[0] + rest.value
            token.end_mark = rest.end_mark
        return token


def _rest_of_line(event: Any) -> str:
    end = event.end_mark
    return end.buffer[end.pointer : end.pointer + 200].partition("\n")[0].rstrip("\0")


def _line(event: Any) -> int:
    return event.start_mark.line + 1


def _last_line(event: Any) -> int:
    return event.end_mark.line + 1
