"""`RollerError`, the one error that users see, and helpers for writing its messages."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager


class RollerError(ValueError):
    """An error in what a user gave us. Its message names the cause and the fix.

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


@contextmanager
def errors_at_line(line: int | None) -> Iterator[None]:
    """Give this line number to any `RollerError` that is raised inside the block without one."""
    try:
        yield
    except RollerError as error:
        error.line = error.line or line
        raise


def quoted(value: object) -> str:
    """A user's text in quotes, shortened to fit in a message."""
    if isinstance(value, int) and value.bit_length() > 128:  # str() refuses the longest integers
        return "that number"
    text = str(value)
    return f'"{text}"' if len(text) <= 40 else f'"{text[:40]}…"'


def join_names(names: Iterable[object], conjunction: str = "and") -> str:
    """Join names as in a sentence: "a, b and c"."""
    words = [str(name) for name in names]
    all_but_last = ", ".join(words[:-1])
    return f" {conjunction} ".join(part for part in (all_but_last, *words[-1:]) if part)


def join_alternatives(names: Iterable[object]) -> str:
    """Join names as alternatives: "a, b or c"."""
    return join_names(names, "or")


def unknown_name_error(kind: str, name: object, known: Iterable[str], *, field: str | None = None) -> RollerError:
    """The error for a name that does not exist. It suggests the nearest known name, or lists them all."""
    from difflib import get_close_matches  # only a mistake pays for this import

    names = {option.casefold(): option for option in known}
    if close := get_close_matches(str(name)[:80].casefold(), names, n=1):
        fix = f'Did you mean "{names[close[0]]}"?'
    else:
        fix = f"Use {join_alternatives(names.values())}." if names else "None is needed here: remove it."
    return RollerError(f"Unknown {kind} {quoted(name)}. {fix}", field=field, line=getattr(name, "line", None))
