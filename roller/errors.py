"""The one error that users meet, and the wording that its messages share."""

from collections.abc import Iterable


class RollerError(ValueError):
    """A refusal. Its message names the cause and the fix.

    `field` is the input at fault, `position` the character of a dice expression and `line` the line of a block.
    Positions and lines count from 1.
    """

    def __init__(
        self, message: str, *, field: str | None = None, position: int | None = None, line: int | None = None
    ) -> None:
        super().__init__(message)
        self.field = field
        self.position = position
        self.line = line


def quoted(value: object) -> str:
    """Someone's text inside a message, cut short so that a pasted novel does not become the message."""
    if isinstance(value, int) and value.bit_length() > 128:  # str() refuses the longest integers
        return "that number"
    text = str(value)
    return f'"{text}"' if len(text) <= 40 else f'"{text[:40]}…"'


def listed(names: Iterable[object], conjunction: str = "and") -> str:
    words = [*map(str, names)]
    return f" {conjunction} ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))


def either(names: Iterable[object]) -> str:
    return listed(names, "or")


def unknown(kind: str, name: object, known: Iterable[str], *, field: str | None = None) -> RollerError:
    """The refusal for a name that does not exist, with the nearest one that does."""
    from difflib import get_close_matches  # only a mistake pays for this import

    names = {option.casefold(): option for option in known}
    if close := get_close_matches(str(name)[:80].casefold(), names, n=1):
        fix = f'Did you mean "{names[close[0]]}"?'
    else:
        fix = f"Use {either(names.values())}." if names else "None is needed here: remove it."
    return RollerError(f"Unknown {kind} {quoted(name)}. {fix}", field=field, line=getattr(name, "line", None))
