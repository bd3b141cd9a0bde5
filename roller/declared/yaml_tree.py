"""YAML as a tree of text. No value is converted, so a label such as No or 010 stays as it was written."""

import re
import unicodedata
from collections.abc import Iterator
from functools import lru_cache
from typing import Any

import yaml

from roller.declared.located import Items, Map, Text, mistake
from roller.errors import RollerError, quoted

MAX_CHARACTERS = 20_000
_MAX_DEPTH = 8

_QUOTE_IT = 'Put text that has a colon, or that starts with a symbol, in "quotes".'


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
        tree = _node(next(events), events, 0) if text.strip() else None
        if extra := next(events, None):
            raise RollerError("A block holds one rule. Start another block here.", line=_line(extra))
    except StopIteration:  # nothing but comments
        tree = None
    except yaml.MarkedYAMLError as error:
        raise _explained(error) from None
    except yaml.reader.ReaderError as error:
        line = text.count("\n", 0, error.position) + 1
        raise RollerError("This line has an invisible control character. Type it again.", line=line) from None
    if tree is None:
        raise RollerError("This block is empty. Add a roll, as in roll: 2d6, or remove the block.", line=1)
    return tree


def _events(text: str) -> Iterator[Any]:
    frame = yaml.StreamStartEvent, yaml.StreamEndEvent, yaml.DocumentStartEvent, yaml.DocumentEndEvent
    for event in yaml.parse(text, yaml.BaseLoader):
        if getattr(event, "anchor", None) or getattr(event, "tag", None):
            raise RollerError('Text that starts with *, & or ! must be in "quotes".', line=_line(event))
        if isinstance(event, yaml.ScalarEvent) and event.end_mark and re.match(r" +#\d", text[event.end_mark.index :]):
            raise RollerError(
                'A # starts a comment, which would cut this text short. Put it in "quotes".', line=_line(event)
            )
        if not isinstance(event, frame):
            yield event


def _node(event: Any, events: Iterator[Any], depth: int) -> Any:
    if isinstance(event, yaml.ScalarEvent):
        curly = re.fullmatch(r"“([^“”]*)”", event.value) if event.style is None else None  # a phone's idea of quotes
        return Text(curly[1] if curly else event.value.strip(), _line(event))
    if depth == _MAX_DEPTH:
        raise RollerError(f"The limit is {_MAX_DEPTH} levels of nesting. Remove some brackets.", line=_line(event))
    children = []
    while not isinstance(child := next(events), yaml.CollectionEndEvent):
        children.append(_node(child, events, depth + 1))
    node: Items | Map = Items(children) if isinstance(event, yaml.SequenceStartEvent) else Map()
    node.line = _line(event)
    if isinstance(node, Map):
        for key, value in zip(children[::2], children[1::2], strict=True):
            if not isinstance(key, str):
                raise mistake(key, f"A name must be plain text. {_QUOTE_IT}")
            if key in node:
                raise mistake(key, f"{quoted(key)} is written twice here. Remove or change one.")
            node[key] = value
    return node


def _line(event: Any) -> int:
    return event.start_mark.line + 1


def _explained(error: yaml.MarkedYAMLError) -> RollerError:
    context, problem = error.context or "", error.problem or ""
    mark = error.problem_mark
    if "flow" in context:
        mark, fix = error.context_mark, "Close each { or [ and put commas between its items."
    elif "quoted" in context:
        mark, fix = error.context_mark, "Close the quotes."
    elif "simple key" in context:
        mark, fix = error.context_mark, "Write name: value, with a colon and a space."
    else:
        fix = f"Line up the indentation with the lines around it, and put a space after each name's colon. {_QUOTE_IT}"
    return RollerError(f"This is not valid YAML: {problem}. {fix}", line=mark.line + 1 if mark else 1)
