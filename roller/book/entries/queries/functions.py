"""The functions that a query may call. A method of Bases is a function whose first argument is its receiver."""

import math
import re
from collections.abc import Callable, Iterable
from typing import Any

from roller.book.entries.queries.values import (
    ISO_DATE,
    FileLink,
    NotRunError,
    Value,
    as_list,
    as_text,
    check_length,
    equal,
    is_number,
    limited,
    order_of,
)

Function = Callable[..., Value]


def _for_each(function: Function) -> Function:
    """Extends a function of one value to a list of them, and to a value that is not set."""

    def extended(value: Value, *rest: Value) -> Value:
        if isinstance(value, list):
            return [extended(each, *rest) for each in value]
        return None if value is None else function(value, *rest)

    return extended


def _contains(whole: Value, part: Value, change: Callable[[str], str] = str) -> bool:
    """Dataview's `contains`, which looks inside each item of a list too."""
    if isinstance(whole, list):
        return any(_contains(each, part, change) for each in whole)
    if isinstance(whole, dict):
        return part in whole
    if isinstance(part, str) and isinstance(whole, FileLink):
        return change(part) in change(whole.name)
    if isinstance(part, str) and whole is not None:
        return change(part) in change(as_text(whole))
    if isinstance(part, FileLink) and isinstance(whole, str):
        return f"[[{part.name}]]" in whole or f"[[{part.name}|" in whole
    return equal(whole, part)


def _contains_exactly(whole: Value, part: Value) -> bool:
    return any(equal(each, part) for each in whole) if isinstance(whole, list) else _contains(whole, part)


def _has_word(text: Value, word: str) -> bool:
    return bool(re.search(rf"(?<!\w){re.escape(word)}(?!\w)", as_text(text), re.IGNORECASE))


def _includes(whole: Value, part: Value) -> bool:
    """The `contains` of Bases, in which an item has to match whole. A tag may lack its #, and a link its brackets."""
    if not isinstance(whole, list):
        return _contains(whole, part, str.casefold)
    return any(equal(each, part) or _bare(each) == _bare(part) for each in whole)


def _bare(value: Value) -> str:
    return (value.name if isinstance(value, FileLink) else as_text(value)).strip("#[]").casefold()


def _replace(text: Value, old: str, new: str) -> str:
    check_length(as_text(text).count(old) * len(new))
    return as_text(text).replace(old, new)


def _number(value: Value) -> Value:
    if is_number(value):
        return value
    found = re.search(r"-?\d{1,15}(\.\d{1,15})?", as_text(value))
    return float(found[0]) if found else None


def _round(number: float, digits: float = 0) -> float:
    scale = 10.0**digits
    return math.floor(number * scale + 0.5) / scale


def _date(value: Value) -> str:
    """A date stays the text that it is, which sorts and compares as a date does."""
    if not ISO_DATE.fullmatch(as_text(value)):
        raise NotRunError("it uses a date that is not written as 2024-05-31")
    return as_text(value)


def _default(value: Value, fallback: Value) -> Value:
    if isinstance(value, list):
        return [_default(each, fallback) for each in value]
    return fallback if value is None else value


def _choice(condition: Value, if_true: Value, if_false: Value = None) -> Value:
    return if_true if condition else if_false


def _items(arguments: tuple[Value, ...]) -> list[Value]:
    """The values of a function that takes a list, or several values, or a list and a test for each item."""
    if len(arguments) == 2 and callable(arguments[1]):
        return list(map(arguments[1], as_list(arguments[0])))
    return as_list(arguments[0]) if len(arguments) == 1 else list(arguments)


def _extreme(choose: Callable[..., Any]) -> Function:
    return lambda *values: choose((each for each in _items(values) if each is not None), key=order_of, default=None)


def _join(values: Value, between: str = ", ") -> str:
    texts = [as_text(each) for each in as_list(values)]
    check_length(len(texts) * len(between))
    return limited(between.join(texts))


def _unique(values: Iterable[Value]) -> list[Value]:
    return list({as_text(each): each for each in values}.values())


def _length(value: Value) -> int:
    return len(value if isinstance(value, list | dict) else as_text(value))


_COMMON: dict[str, Function] = {
    "lower": _for_each(lambda text: as_text(text).lower()),
    "upper": _for_each(lambda text: as_text(text).upper()),
    "replace": _for_each(_replace),
    "number": _for_each(_number),
    "round": _for_each(_round),
    "floor": _for_each(math.floor),
    "ceil": _for_each(math.ceil),
    "date": _for_each(_date),
    "min": _extreme(min),
    "max": _extreme(max),
    "join": _join,
    "sort": lambda values: sorted(as_list(values), key=order_of),
    "reverse": lambda values: as_list(values)[::-1],
    "unique": lambda values: _unique(as_list(values)),
}

DATAVIEW: dict[str, Function] = _COMMON | {
    "contains": lambda whole, part: _contains(whole, part),
    "icontains": lambda whole, part: _contains(whole, part, str.casefold),
    "econtains": _contains_exactly,
    "containsword": _for_each(_has_word),
    "startswith": _for_each(lambda text, start: as_text(text).startswith(start)),
    "endswith": _for_each(lambda text, end: as_text(text).endswith(end)),
    "length": _length,
    "string": as_text,
    "default": _default,
    "choice": _choice,
    "list": lambda *values: list(values),
    "embed": lambda link, _=True: link,
    "nonnull": lambda values: [each for each in as_list(values) if each is not None],
    "sum": lambda values: sum(each for each in as_list(values) if each is not None),
    "any": lambda *values: any(_items(values)),
    "all": lambda *values: all(_items(values)),
    "none": lambda *values: not any(_items(values)),
    "filter": lambda values, test: [each for each in as_list(values) if test(each)],
    "map": lambda values, change: [change(each) for each in as_list(values)],
}

BASES: dict[str, Function] = _COMMON | {
    "contains": _includes,
    "containsAny": lambda whole, *parts: any(_includes(whole, part) for part in parts),
    "containsAll": lambda whole, *parts: all(_includes(whole, part) for part in parts),
    "startsWith": lambda text, start: as_text(text).casefold().startswith(start.casefold()),
    "endsWith": lambda text, end: as_text(text).casefold().endswith(end.casefold()),
    "isEmpty": lambda value: value in (None, "", [], {}),
    "isTruthy": bool,
    "toString": as_text,
    "trim": lambda text: as_text(text).strip(),
    "abs": _for_each(abs),
    "if": _choice,
    "list": as_list,
}
