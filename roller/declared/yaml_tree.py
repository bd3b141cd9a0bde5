"""YAML as a tree of text. No value is converted, so a label such as No or 010 stays as it was written."""

import re
import unicodedata
from collections.abc import Iterator
from functools import lru_cache
from typing import Any

import yaml

from roller.declared.located import Items, Map, Text, mistake
from roller.declared.yaml_slips import explained, in_quotes
from roller.errors import RollerError, quoted

MAX_CHARACTERS = 20_000
_MAX_DEPTH = 8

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
    try:
        events = _events(text)
        tree = _node(next(events), events, ()) if text.strip() else None
        if extra := next(events, None):
            raise RollerError("A block holds one rule. Start another block here.", line=_line(extra))
    except StopIteration:  # nothing but comments
        tree = None
    except (yaml.MarkedYAMLError, yaml.reader.ReaderError) as error:
        raise explained(error, text) from None
    if tree is None:
        raise RollerError("This block is empty. Add a roll, as in roll: 2d6, or remove the block.", line=1)
    return tree


class _Loader(yaml.BaseLoader):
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


def _events(text: str) -> Iterator[Any]:
    frame = yaml.StreamStartEvent, yaml.StreamEndEvent, yaml.DocumentStartEvent, yaml.DocumentEndEvent
    for event in yaml.parse(text, _Loader):
        if getattr(event, "anchor", None) or getattr(event, "tag", None):
            raise RollerError('Text that starts with *, & or ! must be in "quotes".', line=_line(event))
        if not isinstance(event, frame):
            yield event


def _node(event: Any, events: Iterator[Any], path: tuple[str, ...]) -> Any:
    """`path` holds the keys that lead here."""
    if isinstance(event, yaml.ScalarEvent):
        return _text(event, path)
    if len(path) == _MAX_DEPTH:
        raise RollerError(f"The limit is {_MAX_DEPTH} levels of nesting. Remove some brackets.", line=_line(event))
    node: Items | Map = Items() if isinstance(event, yaml.SequenceStartEvent) else Map()
    node.line = _line(event)
    before: Any = None
    while not isinstance(child := next(events), yaml.CollectionEndEvent):
        key = _node(child, events, (*path, ""))
        if isinstance(node, Items):
            node.append(key)
            continue
        if not isinstance(key, str):
            raise mistake(key, 'A name must be plain text. Put one that starts with a bracket in "quotes".')
        if isinstance(before, str) and ":" not in key and not _rest_of_line(child).lstrip().startswith(":"):
            raise mistake(
                key,
                f"Inside brackets, text with a comma needs quotes. Write {in_quotes(f'{before}, {key}')}, "
                f"or else give {quoted(key)} a colon and a value.",
            )
        if key in node:
            raise mistake(key, f"{quoted(key)} is written twice here. Remove or change one.")
        node[key] = before = _node(next(events), events, (*path, key.lower()))
    return node


def _text(event: Any, path: tuple[str, ...]) -> Text:
    if event.style is not None:
        return Text(event.value.strip(), _line(event))
    is_words = bool(path) and (path[-1] in _WORDS or path[0] in _ALL_WORDS)
    if cut := re.match(r" +#[^\s#].*" if is_words else r" +#\d.*", _rest_of_line(event)):
        whole = event.value + re.split(r", *\w+: |[}\]] *$", cut[0])[0]
        raise RollerError(
            f"A # starts a comment, which would cut this text short. Put it in quotes, as in {in_quotes(whole)}. "
            "If it is a comment, put a space after the #.",
            line=_line(event),
        )
    curly = re.fullmatch(r"“([^“”]*)”", event.value)  # a phone's idea of quotes
    return Text(curly[1] if curly else event.value.strip(), _line(event))


def _rest_of_line(event: Any) -> str:
    end = event.end_mark
    return end.buffer[end.pointer : end.pointer + 200].partition("\n")[0].rstrip("\0")


def _line(event: Any) -> int:
    return event.start_mark.line + 1
