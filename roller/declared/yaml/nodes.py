"""Text, maps and lists that know their line in a host's block, and checks whose errors point at that line."""

from collections.abc import Collection
from typing import Any, Self

from roller.errors import RollerError, unknown


class Text(str):
    """It `is_plain` if it was written with neither quotes nor a tag."""

    line: int
    is_plain = False

    def __new__(cls, text: str, line: int) -> Self:
        self = super().__new__(cls, text)
        self.line = line
        return self


class Map(dict[str, Any]):
    """Its `pairs` are as written, even where a name is repeated."""

    line: int
    pairs: list[tuple[Text, Any]]


class Items(list[Any]):
    line: int


def mistake(where: object, message: str) -> RollerError:
    return RollerError(message, line=getattr(where, "line", None))


def text_of(value: object, what: str) -> str:
    if not isinstance(value, str):
        raise mistake(value, f"{what} must be one piece of text. If it has brackets or a colon, put it in quotes.")
    if not value.strip():
        raise mistake(value, f"{what} is empty. Write it after the colon.")
    return value


def map_of(value: object, what: str, example: str) -> dict[str, Any]:
    """An empty value counts as an empty map."""
    if value == "":
        return {}
    if not isinstance(value, dict):
        raise mistake(value, f"{what} must be pairs of name: value, with a space after each colon, as in {example}.")
    return value


def setting_in(block: object, key: str) -> Any:
    """In any letter case. None if it is not there."""
    pairs = block.items() if isinstance(block, dict) else ()
    return next((value for name, value in pairs if name.lower() == key), None)


def settings_of(value: object, what: str, allowed: Collection[str], example: str) -> dict[str, Any]:
    """A map whose keys are our words, in any letter case."""
    settings: dict[str, Any] = {}
    for key, setting in map_of(value, what, example).items():
        if ":" in key:
            raise mistake(key, f"A space is missing after the colon. Write {key.replace(':', ': ', 1)}.")
        if key.lower() not in allowed:
            raise unknown("setting", key, allowed)
        if key.lower() in settings:
            raise mistake(key, f'"{key}" is set twice. Remove one.')
        settings[key.lower()] = setting
    return settings
