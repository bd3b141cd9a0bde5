"""What is wrong in a host's files. A `Note` is reported and the book is published. A `MistakeError` stops it."""

from collections.abc import Iterator
from contextlib import contextmanager
from enum import Enum
from typing import NamedTuple

from roller.errors import RollerError


class Cause(Enum):
    """Why there is a note. Each value follows a count, where the notes of one cause are reported together."""

    FILE = "files cannot be read as pages"
    SHORTCUT = "shortcuts are not followed"
    FRONT_MATTER = "lines of front matter cannot be used"
    SECRET_ADDRESS = "secret addresses are left out"
    NEVER_CLOSED = "comments or secrets are never closed"
    UNCLEAR_MARK = "pages or parts are kept back because their mark is unclear"
    GUESSED_FOLDER = "folders are kept back because their names sound secret"
    GUESSED_PAGE = "pages are kept back because their titles or tags sound secret"
    GUESSED_PART = "parts of pages are kept back because their headings or labels sound secret"
    GUESSED_PROPERTY = "properties are kept back because their names sound secret"
    NOT_OPTED_IN = "pages are kept back because others are marked to be published and they are not"
    FRONT_PAGE = "front pages are kept back"
    DEAD_LINK = "links lead nowhere"
    DEAD_ANCHOR = "links name a heading that is not there"
    MISSING_PICTURE = "pictures are missing"
    EMBED = "embeds are shown as links"
    TABLE = "tables do not roll"
    DICE = "dice or figures in sentences cannot be worked out"
    RULE = "rules may not do what was meant"
    ENTRY = "entries lack a value, or have one that is too long"
    LIST = "sources or columns of lists give nothing"
    PATTERN = "patterns under read cannot be used, or find nothing"
    QUERY = "queries are not run"
    NAV = "lines of nav name no page"

    @property
    def is_guess(self) -> bool:
        """Whether something was kept back for its name alone, which the host can overrule."""
        return self.name.startswith("GUESSED_")


class Note(NamedTuple):
    """Something for the host to know that stops no build.

    `path` starts under docs/, and `line` is 0 for a whole file. `absent_folder` is one that a missing file would be in.
    """

    cause: Cause
    path: str
    line: int
    message: str
    absent_folder: str = ""


class MistakeError(RollerError):
    """A mistake at a known line of a host's file."""

    def __init__(self, file: str, line: int, reason: str) -> None:
        super().__init__(f"{file}, line {line}: {reason}", line=line)
        self.file = file
        self.reason = reason


@contextmanager
def mistakes_in(file: str, after_line: int = 0) -> Iterator[None]:
    """Gives an error its file, and its line counted from `after_line`. One that has its place already keeps it."""
    try:
        yield
    except MistakeError:
        raise
    except RollerError as error:
        raise MistakeError(file, after_line + (error.line or 0) or 1, str(error)) from None
