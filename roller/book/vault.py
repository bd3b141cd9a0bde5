"""A folder of files: which are pages, which folders are games, what is published, and at what address."""

import os
import re
from bisect import bisect_left
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import cache, cached_property
from pathlib import Path
from types import MappingProxyType

from roller.book.diagnostics import Cause, Note
from roller.book.page import PAGE_ENDINGS, Audience, Page, read_page
from roller.book.privacy.marks import private_folders, vault_setting
from roller.games import built_in

HOUSE_RULES = "house-rules"
GUIDE = "guide"
# A Discord webhook's address, plain or in a players' link, up to its token. Whoever has that can post to the channel.
WEBHOOK = re.compile(r"(discord(?:app)?\.com(?:/|%2F)api\S{0,12}webhooks(?:/|%2F)\d+(?:/|%2F))[\w\\-]+", re.IGNORECASE)
# A live table's link, up to its secret. Whoever has that can read the table and sit at it.
TABLE_LINK = re.compile(r"((?:#|%23)table(?:=|%3D))(?:[\w\\-]{100,}|removed)", re.IGNORECASE)
_SECRETS = {
    WEBHOOK: (
        "A webhook's address",
        "Anyone who can read this file can post to your Discord channel with this address. "
        "Remove it, delete that webhook in Discord, and make a new one.",
    ),
    TABLE_LINK: (
        "A live table's link",
        "Anyone who can read this file can join your table with this link. Remove it, and tap New link as the GM.",
    ),
}

_NOT_GAMES = (GUIDE, "assets", "templates")
_CARDS = re.compile(r"^\s*show: *games\s*$", re.MULTILINE | re.IGNORECASE)
_BLOCK = re.compile(r"(?:```|~~~)\s*roller", re.IGNORECASE)
_MEANT_AS_A_PAGE = re.compile(r"[^.]+|.*\.(md|markdown|txt|text|docx?|odt|rtf|pages)\s*\.?|.*\.md\.\w+", re.IGNORECASE)
_LITTER = re.compile(
    r"\.[_#].*|~.*|.*\.(bak|swp|orig)|(licen[cs]e|cname|copying|notice|robots|\w+file)(\.txt)?", re.IGNORECASE
)
_NOT_UTF8 = re.compile("[\ud800-\udfff]")  # how Python holds such bytes of a file's name


class Vault:
    """Paths start under the folder called `name`. No file is listed or read until something asks for it.

    In a rulebook, which is a site that lists its games, every folder of Markdown is one. In any other site a folder
    has to hold a `roller` block, so that adding the plugin leaves the rest of that site alone.
    """

    has_site = False
    directory_urls = True
    supplied: Mapping[str, Path] = MappingProxyType({})

    def __init__(
        self,
        name: str,
        list_paths: Callable[[], Iterable[str]],
        read: Callable[[str], str],
        *,
        rulebook: bool = False,
        audience: Audience = Audience.PLAYERS,
    ) -> None:
        self.name, self._list_paths, self._rulebook, self.audience = name, list_paths, rulebook, audience
        self.read = cache(lambda path: without_webhooks(read(path)))
        self._read_page = cache(self._page)
        self.is_private = cache(self._is_private)
        self.made: dict[str, str] = {}  # pages that the site adds, with their Markdown
        self.hidden: set[str] = set()  # folders that its settings leave out

    @classmethod
    def at(
        cls,
        docs: Path,
        excluded: Callable[[str], bool] = lambda _: False,
        *,
        rulebook: bool = False,
        audience: Audience = Audience.PLAYERS,
        supplied: Mapping[str, Path] = MappingProxyType({}),
    ) -> "Vault":
        """What is not UTF-8 is read as U+FFFD, and gets a note. `supplied` are more files, from elsewhere."""

        def walk() -> Iterator[str]:
            yield from (path for path in supplied if not excluded(path))
            for folder, inner, names in os.walk(docs, followlinks=True):
                inner[:] = [name for name in inner if name not in (".git", "node_modules")]
                above = Path(folder).relative_to(docs).as_posix()
                paths = (f"{above}/{name}".removeprefix("./") for name in names if Path(folder, name).is_file())
                yield from (path for path in paths if not excluded(path))

        def read(path: str) -> str:
            return supplied.get(path, docs / path).read_text("utf-8-sig", errors="replace")

        vault = cls(docs.name, walk, read, rulebook=rulebook, audience=audience)
        vault.supplied = supplied
        return vault

    @cached_property
    def paths(self) -> list[str]:
        return sorted(self._list_paths())

    def has(self, path: str) -> bool:
        at = bisect_left(self.paths, path)
        return path in self.made or self.paths[at : at + 1] == [path]

    @property
    def linkable(self) -> list[str]:
        """Private files are among them, so that a link to one can be told from a dead link."""
        return [*(path for path in self.paths if "/." not in f"/{path}" and not _NOT_UTF8.search(path)), *self.made]

    @cached_property
    def _pages(self) -> list[str]:
        return [path for path in self.linkable if path.endswith(PAGE_ENDINGS) and path not in self.made]

    @property
    def pages(self) -> list[str]:
        """The published ones."""
        return [path for path in self._public_pages if path.partition("/")[0] not in self.hidden]

    @cached_property
    def _public_pages(self) -> list[str]:
        return [path for path in self._pages if not self.is_private(path)]

    @cached_property
    def is_rulebook(self) -> bool:
        return self._rulebook or any(_CARDS.search(self.read(page)) for page in self._pages if "/" not in page)

    @cached_property
    def games(self) -> dict[str, list[str]]:
        """Each game's folder, with all of its pages."""
        folders: dict[str, list[str]] = {}
        for page in self._pages:
            if "/" in page and page.partition("/")[0] not in _NOT_GAMES:
                folders.setdefault(page.partition("/")[0], []).append(page)
        expected = (HOUSE_RULES, *built_in().slugs)
        return {
            name: pages
            for name, pages in folders.items()
            if self.is_rulebook or name in expected or any(map(self.may_have_blocks, pages))
        }

    def may_have_blocks(self, path: str) -> bool:
        return bool(_BLOCK.search(self.read(path)))

    def game_of(self, path: str) -> str:
        """The name of its game's folder, if it is in one."""
        folder, _, rest = path.partition("/")
        return folder if rest and folder in self.games else ""

    def is_ours(self, path: str) -> bool:
        """Outside the games of a site that is not a rulebook, files are read and published as MkDocs has it."""
        return self.is_rulebook or bool(self.game_of(path))

    def file(self, path: str) -> str:
        """What a message calls it."""
        return _NOT_UTF8.sub("?", f"{self.name}/{path}".lstrip("/"))

    def page(self, path: str) -> Page:
        return self._read_page(path, self.made.get(path, ""))

    def _page(self, path: str, made: str) -> Page:
        audience = self.audience if self.is_ours(path) else Audience.OWNER
        return read_page(path, self.file(path), made or self.read(path), audience)

    def is_published(self, path: str) -> bool:
        """An attachment also has to be used by a page."""
        return path.partition("/")[0] not in self.hidden and (path in self.made or not self.is_private(path))

    def _is_private(self, path: str) -> bool:
        if self.audience is not Audience.PLAYERS or not self.is_ours(path):
            return False
        if path.lower().startswith(self._private_folders):
            return True
        if not path.endswith(PAGE_ENDINGS):
            return False
        marks = self.page(path).marks
        is_unmarked = self.game_of(path) in self._opted_in and not marks.is_public
        return marks.is_private or is_unmarked or "\0" in self.read(path)  # UTF-16 may hold a mark that we cannot see

    @cached_property
    def _private_folders(self) -> tuple[str, ...]:
        return tuple(private_folders(self.paths, self.read))

    @cached_property
    def _opted_in(self) -> set[str]:
        return {name for name, pages in self.games.items() if any(self.page(page).marks.opts_in for page in pages)}

    def first_absent_folder(self, path: str) -> str:
        """Of those that a path leads through, or nothing if all are here."""
        above = (path[: slash.end()] for slash in re.finditer("/", path))
        return next((folder for folder in above if folder not in self._folders), "")

    @cached_property
    def _folders(self) -> set[str]:
        return {path[: slash.end()] for path in self.paths for slash in re.finditer("/", path)}

    def keeps_line_breaks(self, path: str) -> bool:
        """Obsidian does, unless the vault's own settings say otherwise."""
        vault = next((each for each in self._obsidian_vaults if path.startswith(each)), None)
        settings = f"{vault}.obsidian/app.json"
        is_strict = vault is None or (self.has(settings) and vault_setting(self.read(settings), "strictLineBreaks"))
        return not is_strict

    @cached_property
    def _obsidian_vaults(self) -> set[str]:
        return {path.partition(".obsidian/")[0] for path in self.paths if "/.obsidian/" in path}

    def address(self, path: str) -> str:
        """From the site's root, and not yet quoted."""
        if not path.endswith(PAGE_ENDINGS):
            return path
        built = self.moved.get(path) or self._built_as(path) if self.has_site else self._built_as(path)
        return (
            built.removesuffix("index.html") if self.directory_urls and f"/{built}".endswith("/index.html") else built
        )

    def _built_as(self, path: str, suffix: str = "") -> str:
        """Where MkDocs writes a page."""
        folder, slash, name = (path.rpartition(".")[0] + suffix).rpartition("/")
        if name in ("index", "README"):
            return f"{folder}{slash}index.html"
        return f"{folder}{slash}{name}" + ("/index.html" if self.directory_urls else ".html")

    @cached_property
    def moved(self) -> dict[str, str]:
        """Where each page is written whose own address another has. A folder's index keeps it, and then its README."""
        taken, moved = set(), {}
        for path in sorted(
            filter(self.is_ours, self.pages), key=lambda path: (-path.count("/"), "README." in path, path)
        ):
            suffix = ""
            while (built := self._built_as(path, suffix)) in taken:
                suffix += "-page"
                moved[path] = self._built_as(path, suffix)
            taken.add(built)
        return moved

    def notes(self, used: Iterable[str]) -> Iterator[Note]:
        """About files as a whole. The `used` ones are attachments, so they were not meant as pages."""
        for path in sorted({*self.paths} - {*used}):
            *folders, name = path.split("/")
            if not (self.game_of(path) or (self.is_rulebook and not folders and name.endswith(PAGE_ENDINGS))):
                continue
            if _LITTER.fullmatch(name) or any(each.startswith(".") for each in folders) or self._is_left_out(path):
                continue
            fix = f"Save it as plain text named {name.strip('. ').partition('.')[0]}.md."
            if _NOT_UTF8.search(path):
                yield Note(Cause.FILE, path, 1, "This file is left out, because its name is not UTF-8. Rename it.")
            elif not name.endswith(PAGE_ENDINGS) and _MEANT_AS_A_PAGE.fullmatch(name):
                yield Note(Cause.FILE, path, 1, f"This file is not a page, because its name does not end in .md. {fix}")
            elif name.endswith(PAGE_ENDINGS) and name.startswith("."):
                yield Note(Cause.FILE, path, 1, f"This file is not a page, because its name starts with a dot. {fix}")
        for path in (page for page in self._pages if not self._is_left_out(page)):
            text = self.read(path)
            if self.is_ours(path) and (lost := re.search("[\ufffd\0]", text)):
                harm = "it is left out" if "\0" in text else "some of its letters are lost"
                fix = "Save it again with the encoding UTF-8, or paste its text into GitHub's editor."
                yield Note(
                    Cause.FILE, path, text.count("\n", 0, lost.start()) + 1, f"This file is not UTF-8, so {harm}. {fix}"
                )
            for line, what, advice in leaks_in(text):
                yield Note(Cause.WEBHOOK, path, line, f"{what} is left out of the site. {advice}")

    def _is_left_out(self, path: str) -> bool:
        return path.partition("/")[0] in self.hidden or path.lower().startswith(self._private_folders)


def without_webhooks(text: str) -> str:
    """Or the links of live tables, which are as secret."""
    return TABLE_LINK.sub(r"\1removed", WEBHOOK.sub(r"\1removed", text))


def leaks_in(text: str) -> list[tuple[int, str, str]]:
    """Each secret's line, what it is, and what to do about it."""
    found = ((match, *said) for secret, said in _SECRETS.items() for match in secret.finditer(text))
    return [(text.count("\n", 0, match.start()) + 1, what, advice) for match, what, advice in found]
