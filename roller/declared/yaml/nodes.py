"""Text, maps and lists that know their line in a host's block, and checks whose errors point at that line."""

from collections.abc import Collection
from typing import Any, Self

from roller.errors import RollerError, unknown_name_error


class Text(str):
    """A string that knows its line.

    It `is_plain` if it has neither quotes nor a tag, and `is_folded` if it is plain and runs over several lines.
    """

    line: int
    is_plain = False
    is_folded = False

    def __new__(cls, text: str, line: int) -> Self:
        self = super().__new__(cls, text)
        self.line = line
        return self


class Map(dict[str, Any]):
    """A map that knows its line.

    Its `pairs` are as written, even where a key is repeated. The top map of a block has the block's text as `source`.
    """

    line: int
    pairs: list[tuple[Text, Any]]
    source = ""


class Items(list[Any]):
    """A list that knows its line."""

    line: int


def mistake(where: object, message: str) -> RollerError:
    """Return an error at the line of a node."""
    return RollerError(message, line=getattr(where, "line", None))


def text_of(value: object, what: str) -> str:
    """Return a value that must be text, and not empty. `what` names it in an error."""
    if not isinstance(value, str):
        raise mistake(value, f"{what} must be one piece of text. If it has brackets or a colon, put it in quotes.")
    if not value.strip():
        raise mistake(value, f"{what} is empty. Write it after the colon.")
    return value


def list_of(value: object) -> list[Any]:
    """Return a list as it is, and any other value as a list of one."""
    return value if isinstance(value, list) else [value]


def map_of(value: object, what: str, example: str) -> dict[str, Any]:
    """Return a value that must be a map. An empty value counts as an empty map."""
    if value == "":
        return {}
    if not isinstance(value, dict):
        raise mistake(value, f"{what} must be pairs of name: value, with a space after each colon, as in {example}.")
    return value


def setting_in(block: object, key: str) -> Any:
    """Return the value under a key, in any letter case, or None."""
    if isinstance(block, dict):
        for name, value in block.items():
            if name.lower() == key:
                return value
    return None


def settings_of(value: object, what: str, allowed: Collection[str], example: str) -> dict[str, Any]:
    """Return a map with its keys in lower case, and refuse any key that is not `allowed`."""
    settings: dict[str, Any] = {}
    for key, setting in map_of(value, what, example).items():
        if ":" in key:
            raise mistake(key, f"A space is missing after the colon. Write {key.replace(':', ': ', 1)}.")
        if key.lower() not in allowed:
            raise unknown_name_error("setting", key, allowed)
        if key.lower() in settings:
            raise mistake(key, f'"{key}" is set twice. Remove one.')
        settings[key.lower()] = setting
    return settings
