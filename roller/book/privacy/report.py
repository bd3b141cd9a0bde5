"""What the filter tells the host: which files it could not read, and what it kept back without a plain mark."""

import re
from collections.abc import Collection, Iterator

from roller.book.diagnostics import Cause, Note
from roller.book.layout import NOT_UTF8, is_dotted, is_front_page, is_page, top_folder
from roller.book.privacy.audience import Privacy
from roller.book.privacy.filter import PrivacyFilter
from roller.book.privacy.secret_addresses import secret_addresses_in
from roller.book.vault import Vault
from roller.errors import join_names
from roller.mechanics.numbers import counted

# None of these repeats a word of what is kept back, since the log of a build may be public.
_MESSAGES = {
    Cause.SHORTCUT: "This is a shortcut to something outside this book, so it is left out. Copy the files in.",
    Cause.NEVER_CLOSED: "This comment, secret or code is never closed, so what follows it is kept back. "
    "End it with %%, with -->, with ``` or with its closing tag.",
    Cause.UNCLEAR_MARK: "This is kept back, because it has a privacy mark that is misspelt or out of place. "
    "Correct the mark, or remove it. Front matter must be first in its file, with true or false after such a name.",
    Cause.GUESSED_FOLDER: "This folder is kept back, because its name sounds secret. "
    "To publish it, put publish: all in the front matter of an index.md in it.",
    Cause.GUESSED_PAGE: "This page is kept back, because its name, its title or a tag sounds secret. "
    "To publish it, put publish: all in its front matter.",
    Cause.GUESSED_PART: "This part is kept back, because its heading or label sounds secret. "
    "To publish it, put {.public} at the end of that heading, title or paragraph.",
    Cause.GUESSED_PROPERTY: "This property is kept back, because its name sounds secret. "
    "To let a page or a sheet show it, put publish: all in its page's front matter.",
    Cause.NOT_OPTED_IN: "This page is kept back, because other pages here are marked to be published. "
    "To publish it, put publish: true in its front matter. "
    "To publish them all, put publish: all in the game's index.md.",
}
_MARKED_FRONT_PAGE = (
    "This front page is kept back, because it is marked private. To publish it, remove the mark. "
    "The mark covers no other page: to keep a whole folder back, name it private."
)
_LOOP = "This is a shortcut that leads back to itself, so it is not followed. Remove it."
_BROKEN_SHORTCUT = "This is a shortcut to a file that is not here. Copy the file in."
_MEANT_AS_A_PAGE = re.compile(r"[^.]+|.*\.(md|markdown|txt|text|docx?|odt|rtf|pages)\s*\.?|.*\.md\.\w+", re.IGNORECASE)
_NEVER_MEANT_AS_A_PAGE = re.compile(
    r"\.[_#].*|~.*|.*\.(bak|swp|orig)|(licen[cs]e|cname|copying|notice|robots|\w+file)(\.txt)?", re.IGNORECASE
)


class PrivacyReport:
    """The notes on what the filter kept back.

    For the host alone, since it names private files. `attachments` are those that the `vault`'s pages use.
    """

    def __init__(self, privacy: PrivacyFilter, vault: Vault, attachments: Collection[str]) -> None:
        self._privacy = privacy
        self._vault = vault
        self._attachments = attachments
        files = privacy.files
        shown = (path for path in files.paths if top_folder(path) not in privacy.hidden_folders)
        self._paths = [path for path in shown if not files.is_excluded(path)]
        self._pages = sorted(set(privacy.page_paths).intersection(self._paths))

    def notes(self) -> Iterator[Note]:
        files = self._privacy.files
        yield from (Note(Cause.SHORTCUT, path, 0, _LOOP) for path in files.loops)
        yield from (Note(Cause.SHORTCUT, path, 1, _BROKEN_SHORTCUT) for path in files.broken_shortcuts)
        for path in self._paths:
            yield from self._notes_on_name(path)
            yield from self._notes_on_privacy(path)
        for path in self._pages:
            yield from self._notes_on_text(path)

    def summary(self) -> str:
        """How much is private, in words that give none of it away. Empty if nothing is."""
        published = [self._privacy.filtered(path) for path in self._pages if self._privacy.is_readable(path)]
        others = (path for path in self._paths if not is_page(path) and not is_dotted(path))
        counts = {
            "private page": len(self._pages) - len(published),
            "private part": sum(page.secret_count + page.comment_count for page in published),
            "attachment": sum(path not in self._attachments for path in others),
        }
        return join_names(counted(count, what) for what, count in counts.items() if count)

    def _notes_on_privacy(self, path: str) -> Iterator[Note]:
        withheld = self._privacy.withheld(path)
        if withheld is None:
            if is_page(path):
                for cause, line in self._privacy.filtered(path).notes:
                    yield Note(cause, path, line, _MESSAGES[cause])
            return
        if is_page(path) and is_front_page(path) and path.count("/") <= 1 and not withheld.folder:
            is_in_a_private_folder = not withheld.line and not withheld.cause and top_folder(path).lower() == "private"
            if withheld.cause in _MESSAGES:
                yield Note(Cause.FRONT_PAGE, path, withheld.line, _MESSAGES[withheld.cause])
            elif not is_in_a_private_folder and not is_dotted(path):
                yield Note(Cause.FRONT_PAGE, path, withheld.line, _MARKED_FRONT_PAGE)
        elif withheld.cause in _MESSAGES:
            place = f"{withheld.folder}/" if withheld.folder else path
            yield Note(withheld.cause, place, withheld.line, _MESSAGES[withheld.cause])

    def _notes_on_name(self, path: str) -> Iterator[Note]:
        """A note for a file that was probably meant as a page, but is none."""
        folder, _, name = path.rpartition("/")
        is_among_pages = self._vault.game_of(path) or (self._vault.is_rulebook and not folder and is_page(name))
        if (
            not is_among_pages
            or path in self._attachments
            or _NEVER_MEANT_AS_A_PAGE.fullmatch(name)
            or is_dotted(folder)
        ):
            return
        fix = f"Save it as plain text named {name.strip('. ').partition('.')[0]}.md."
        withheld = self._privacy.withheld(path)
        is_private = withheld is not None and withheld.cause is not Cause.FILE
        if NOT_UTF8.search(path):
            yield Note(Cause.FILE, path, 1, "This file is left out, because its name is not UTF-8. Rename it.")
        elif is_page(name) and name.startswith("."):
            yield Note(Cause.FILE, path, 1, f"This file is not a page, because its name starts with a dot. {fix}")
        elif not is_page(name) and _MEANT_AS_A_PAGE.fullmatch(name) and not is_private:
            yield Note(Cause.FILE, path, 1, f"This file is not a page, because its name does not end in .md. {fix}")

    def _notes_on_text(self, path: str) -> Iterator[Note]:
        withheld = self._privacy.withheld(path)
        if withheld and withheld.privacy is Privacy.DRAFT and not (withheld.cause or withheld.line):
            return  # in a folder of drafts or templates
        text = self._privacy.source(path)
        if lost := re.search("[\ufffd\0]", text):
            harm = "it is left out" if "\0" in text else "some of its letters are lost"
            fix = "Save it again with the encoding UTF-8, or paste its text into GitHub's editor."
            line = text.count("\n", 0, lost.start()) + 1
            yield Note(Cause.FILE, path, line, f"This file is not UTF-8, so {harm}. {fix}")
        if "removed" in text:  # which is what is left of a secret address
            for line, name, advice in secret_addresses_in(self._privacy.files.read(path)):
                yield Note(Cause.SECRET_ADDRESS, path, line, f"{name} is left out of the site. {advice}")
