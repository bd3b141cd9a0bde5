"""Who a book is compiled for, and the reasons for which something is kept from them."""

from enum import Enum, auto
from typing import NamedTuple

from roller.book.diagnostics import Cause


class Privacy(Enum):
    """How private a file is."""

    SECRET = auto()  # for the GM
    DRAFT = auto()  # for no edition, as a template is too
    DRAWING = auto()  # for no edition, though a picture that was exported from it may be


class Withheld(NamedTuple):
    """Why a file is not public. Unless a plain mark says so, there is a `cause` to tell the host of.

    The mark is at `line`, or in the name of the `folder`.
    """

    privacy: Privacy = Privacy.SECRET
    cause: Cause | None = None
    line: int = 0
    folder: str = ""


class Audience(NamedTuple):
    """The readers of one edition. Nobody reads comments.

    The readers of a `handout` are players who may also read the page at that path, without its secrets.
    Readers of secrets who do not see pages need no secret to be found and marked.
    """

    reads_secrets: bool = False
    reads_drafts: bool = False
    handout: str = ""
    sees_pages: bool = True

    def may_read(self, withheld: Withheld) -> bool:
        return self.reads_secrets if withheld.privacy is Privacy.SECRET else self.reads_drafts


PLAYERS = Audience()
GM = Audience(reads_secrets=True)
AUTHOR = Audience(reads_secrets=True, reads_drafts=True)  # whoever has the file, as on the workbench
API_CALLER = AUTHOR._replace(sees_pages=False)  # has the file too, and only rolls its rules and tables
