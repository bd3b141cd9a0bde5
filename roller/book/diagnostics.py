"""What is wrong in a host's files. A `Note` is reported and the book is published. A `MistakeError` stops it."""

from collections.abc import Iterator
from contextlib import contextmanager
from enum import Enum
from typing import NamedTuple

from roller.errors import RollerError


class Cause(Enum):
    """Each value follows a count, where the notes of one cause are reported together."""

    FILE = "files cannot be read as pages"
    FRONT_MATTER = "lines of front matter cannot be used"
    WEBHOOK = "secret addresses are left out"
    OPEN_COMMENT = "comments are never closed"
    UNMARKED_SECRET = "headings sound secret, but are published"
    DEAD_LINK = "links lead nowhere"
    DEAD_ANCHOR = "links name a heading that is not there"
    MISSING_PICTURE = "pictures are missing"
    EMBED = "embeds are shown as links"
    TABLE = "tables do not roll"
    DICE = "dice or figures in sentences cannot be worked out"
    RULE = "rules may not do what was meant"
    NAV = "lines of nav name no page"


class Note(NamedTuple):
    """Something for the host to know that stops no build.

    `path` starts under docs/. `absent_folder` is one that the missing file would be in.
    """

    cause: Cause
    path: str
    line: int
    message: str
    absent_folder: str = ""


class MistakeError(RollerError):
    def __init__(self, file: str, line: int, reason: str) -> None:
        super().__init__(f"{file}, line {line}: {reason}", line=line)
        self.file, self.reason = file, reason


@contextmanager
def mistakes_in(file: str, after_line: int = 0) -> Iterator[None]:
    """Places a refusal whose line is counted from `after_line`. One that has its place already keeps it."""
    try:
        yield
    except MistakeError:
        raise
    except RollerError as error:
        raise MistakeError(file, after_line + (error.line or 0) or 1, str(error)) from None
