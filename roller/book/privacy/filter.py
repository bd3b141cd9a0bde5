"""Decides which of a host's files an audience may read, and gives those, filtered, as a `Vault`."""

from collections.abc import Collection, Iterator
from functools import cache, cached_property, lru_cache, partial

from roller.book.diagnostics import Cause
from roller.book.layout import NOT_UTF8, is_dotted, is_page, is_stock, top_folder
from roller.book.linking.addresses import split_target
from roller.book.linking.file_finder import FileFinder
from roller.book.pages.blocks import Block
from roller.book.pages.front_matter import Properties
from roller.book.pages.page import Page, PageText, read_page
from roller.book.pages.titles import letters
from roller.book.pages.written_links import WrittenLink
from roller.book.privacy.audience import PLAYERS, Audience, Privacy, Withheld
from roller.book.privacy.obsidian import ObsidianSettings
from roller.book.privacy.page_filter import FilteredPage, filter_page, front_matter_marks, without_comments
from roller.book.privacy.page_marks import PageMarks
from roller.book.privacy.private_links import LinkPrivacy, with_rules_of, without_private_links
from roller.book.privacy.secret_addresses import redact_secret_addresses
from roller.book.privacy.vocabulary import is_mark, title_or_part_is_secret
from roller.book.source_files import SourceFiles
from roller.book.vault import FilteredFiles, Vault, VaultSettings

_NEVER_DRAWN = (".canvas", ".excalidraw", ".excalidraw.md")
_EXPORT_ENDINGS = (".svg", ".png", ".light.svg", ".light.png", ".dark.svg", ".dark.png")
_DRAFT = Withheld(Privacy.DRAFT)

_letters_in = lru_cache(maxsize=16)(letters)  # one page is asked about for each link to it


class PrivacyFilter:
    """Filters a book's files for one audience. `hidden_folders` are the games that the settings leave out.

    Each answer is worked out when it is first wanted, so that rolling one rule does not read a whole book.
    """

    def __init__(self, files: SourceFiles, audience: Audience = PLAYERS, hidden_folders: Collection[str] = ()) -> None:
        self.files = files
        self.audience = audience
        self.hidden_folders = hidden_folders
        self.obsidian = ObsidianSettings(files)
        self.source = cache(self._source)
        self.withheld = cache(self._withheld)
        self._page = cache(self._read_page)
        self._overrules_guesses = cache(self._front_page_publishes_all)

    def vault(self, settings: VaultSettings = VaultSettings()) -> Vault:  # noqa: B008
        """All that the audience may read, and nothing else."""
        files = FilteredFiles(
            name=self.files.name,
            list_paths=lambda: list(filter(self.is_readable, self.files.paths)),
            read_page=lambda path: self._page(self._checked(path)),
            may_have_blocks=lambda path: self._may_have_blocks(self._checked(path)),
            read_attachment=lambda path: self.files.read(self._checked(path)),
            keeps_line_breaks=self.obsidian.keeps_line_breaks,
            is_one_obsidian_vault=lambda: self.obsidian.is_one_vault,
            is_public=self._is_public,
            hidden_games=tuple(self.hidden_folders),
            read_hidden_blocks=self._hidden_blocks,
        )
        return Vault(files, settings)

    def is_readable(self, path: str) -> bool:
        """Whether the audience may read a file. An attachment is published only if a page also uses it."""
        return self.audience.reads_drafts or (top_folder(path) not in self.hidden_folders and self._may_read(path))

    def _may_read(self, path: str) -> bool:
        withheld = self.withheld(path)
        if withheld and withheld.privacy is Privacy.SECRET and self.audience.handout:
            return path == self.audience.handout or not is_page(path)  # its pictures may lie in a private folder
        return withheld is None or self.audience.may_read(withheld)

    def for_audience(self, audience: Audience) -> "PrivacyFilter":
        """A filter of the same files, which shares what this one has found out about them."""
        other = PrivacyFilter(self.files, audience, self.hidden_folders)
        other.source = self.source
        other.withheld = self.withheld
        other.obsidian = self.obsidian
        return other

    @cached_property
    def handouts(self) -> list[str]:
        """The pages that are secret until they are given."""
        secret_pages = (path for path in self._secret_pages if self._marks(path).is_handout)
        return [path for path in secret_pages if self.filtered(path).text.body.text.strip()]

    @cached_property
    def _secret_pages(self) -> list[str]:
        shown = (path for path in self.page_paths if top_folder(path) not in self.hidden_folders)
        return [path for path in shown if (reason := self.withheld(path)) and reason.privacy is Privacy.SECRET]

    @property
    def has_secrets(self) -> bool:
        """Whether the GM has anything to read that players have not."""
        public_pages = (path for path in self.page_paths if self._players.is_readable(path))
        return bool(self._secret_pages) or any(self._players.filtered(path).secret_count for path in public_pages)

    @cached_property
    def _players(self) -> "PrivacyFilter":
        return self if self.audience == PLAYERS else self.for_audience(PLAYERS)

    def _is_public(self, path: str, lines: range) -> bool:
        """Whether players may read a page, and these lines of it just as this audience does."""
        if self.audience == PLAYERS or self.audience.reads_drafts:
            return True
        if not self._players.is_readable(path):
            return False
        if not lines:
            return True
        ours, theirs = self._page(path).text.body, self._players._page(path).text.body
        return ours.lines_numbered(lines) == theirs.lines_numbered(lines)

    def _checked(self, path: str) -> str:
        if not self.is_readable(path):
            raise KeyError(path)
        return path

    def _source(self, path: str) -> str:
        return redact_secret_addresses(self.files.read(path))

    def _withheld(self, path: str) -> Withheld | None:
        """Why players may not read a file, or None if they may. Of several reasons, it gives the strongest."""
        reasons = []
        for reason in self._reasons(path):
            if reason.privacy is not Privacy.SECRET:
                return reason
            if not (reason.cause and reason.cause.is_guess and not self.may_guess(path)):
                reasons.append(reason)
        return min(reasons, key=lambda reason: (reason.cause is not None, not reason.folder), default=None)

    def _reasons(self, path: str) -> Iterator[Withheld]:
        target = self.files.target_of(path)
        if target is None:
            yield _DRAFT._replace(cause=Cause.SHORTCUT)
            return
        if target != path:
            is_raw_page = is_page(target) and not is_page(path)
            if is_raw_page or top_folder(target) in self.hidden_folders or target not in self._all_paths:
                yield _DRAFT
            elif reason := self.withheld(target):
                yield reason
        if self.files.is_excluded(path) or is_dotted(path) or NOT_UTF8.search(path):
            yield _DRAFT
        if is_page(path.lower()) and not is_page(path):  # Plot.MD would be published raw, as an attachment
            yield _DRAFT._replace(cause=Cause.FILE)
        if path.lower().endswith(_NEVER_DRAWN):
            yield Withheld(Privacy.DRAWING)
        yield from self._folder_reasons(path)
        if is_page(path):
            yield from self._page_reasons(path)

    def _folder_reasons(self, path: str) -> Iterator[Withheld]:
        if path.lower().startswith(self.obsidian.template_folders):
            yield _DRAFT
        if f"{path}/".lower().startswith(self.obsidian.unpublished_folders):
            yield Withheld()
        names = path.split("/")[:-1]
        for depth, name in enumerate(names, 1):
            if name.lower() == "_drafts":
                yield _DRAFT
            elif name.lower() == "private":
                yield Withheld()
            elif is_mark(name) or title_or_part_is_secret(name):
                yield Withheld(cause=Cause.GUESSED_FOLDER, folder="/".join(names[:depth]))

    def _page_reasons(self, path: str) -> Iterator[Withheld]:
        if "\0" in self.source(path):  # UTF-16 may hold a mark that we cannot see
            yield _DRAFT._replace(cause=Cause.FILE)
        marks = self._marks(path)
        yield from marks.withheld
        yield from filter_page(path, self.source(path), keep_secrets=False, guesses=self.may_guess(path)).withheld
        if not marks.is_public and self._opt_in_group(path) in self._opted_in_groups and self.may_guess(path):
            yield Withheld(cause=Cause.NOT_OPTED_IN)

    def _marks(self, path: str) -> PageMarks:
        return front_matter_marks(self.source(path))

    def may_guess(self, path: str) -> bool:
        """False for a file that `publish: all` covers: on the page itself, or on the front page of a folder above."""
        if is_page(path) and self._marks(path).publishes_all:
            return False
        if self.audience.reads_drafts:  # nothing is kept from this audience, so the other files need not be read
            return True
        names = path.split("/")[:-1]
        return not any(self._overrules_guesses("/".join([*names[:depth], ""])) for depth in range(len(names) + 1))

    def _front_page_publishes_all(self, folder: str) -> bool:
        fronts = (self._paths_in_lower_case.get(f"{folder}{name}.md".lower()) for name in ("index", "readme"))
        return any(self._marks(front).publishes_all for front in fronts if front)

    def _opt_in_group(self, path: str) -> str | None:
        """The pages that one `publish: true` speaks for: a game, the loose pages, or a vault that is the whole book."""
        if self.obsidian.is_one_vault and not is_stock(path):
            return ""
        return top_folder(path) or (None if is_stock(path) else "")

    @cached_property
    def _opted_in_groups(self) -> set[str | None]:
        return {self._opt_in_group(path) for path in self.page_paths if self._marks(path).opts_in} - {None}

    @cached_property
    def page_paths(self) -> list[str]:
        """Every file that is a page, private or not."""
        listed = (path for path in self.files.paths if is_page(path) and not is_dotted(path))
        return [path for path in listed if self.files.target_of(path) and not NOT_UTF8.search(path)]

    @cached_property
    def _all_paths(self) -> set[str]:
        return set(self.files.paths)

    @cached_property
    def _paths_in_lower_case(self) -> dict[str, str]:
        return {path.lower(): path for path in self.page_paths}

    def filtered(self, path: str) -> FilteredPage:
        """A page's text for this audience, with its links still in it."""
        keep_secrets = self.audience.reads_secrets
        return filter_page(path, self.source(path), keep_secrets=keep_secrets, guesses=self.may_guess(path))

    def _text(self, path: str) -> PageText:
        if self.audience.reads_secrets and not self.audience.sees_pages:
            return without_comments(self.source(path))
        return self.filtered(path).text

    def _may_have_blocks(self, path: str) -> bool:
        """A quick test that spares parsing a page with no `roller` block, and mostly spares filtering it too."""
        return "roller" in self.source(path).lower() and self._text(path).may_have_blocks

    def _read_page(self, path: str) -> Page:
        if self.audience.handout not in ("", path):  # a page that the handout embeds
            return self._players._page(path)
        page = self._with_all_links(path)
        if self.audience.reads_drafts:
            return page
        page = without_private_links(page, partial(self._privacy_of_link, path), partial(self._exported_picture, path))
        if self.audience.reads_secrets and page.text.may_have_blocks and self._players.is_readable(path):
            return with_rules_of(self._players._page(path), page)
        return page

    def _with_all_links(self, path: str) -> Page:
        return read_page(path, self.files.label(path), self._text(path))

    def _hidden_blocks(self, folder: str) -> list[Block]:
        """The blocks of a hidden game, whose rules a published game may use."""
        paths = (path for path in self.page_paths if top_folder(path) == folder and self._may_read(path))
        return [block for path in paths if self._may_have_blocks(path) for block in self._page(path).blocks]

    def _privacy_of_link(self, here: str, link: WrittenLink) -> LinkPrivacy:
        """Whether a link in the page at `here` leads to something that the audience may not read."""
        target = split_target(link.target, is_wiki=link.is_wiki)
        path = self._finder.find(target.name, here, link.is_wiki) if target.name else here
        if target.is_elsewhere or not path:
            return LinkPrivacy.PUBLIC
        if path != here and not self.is_readable(path):
            return LinkPrivacy.PRIVATE_FILE
        if is_page(path) and any(self._was_cut(path, place) for place in target.places):
            return LinkPrivacy.PRIVATE_PART
        return LinkPrivacy.PUBLIC

    def _exported_picture(self, here: str, link: WrittenLink) -> str:
        """The picture beside the drawing that a link leads to, if the audience may see it, or else ""."""
        name = split_target(link.target, is_wiki=link.is_wiki).name
        drawing = name and self._finder.find(name, here, link.is_wiki)
        reasons = list(self._reasons(drawing)) if drawing else []
        marks = [
            each for each in reasons if each.privacy is not Privacy.DRAWING and each.cause is not Cause.NOT_OPTED_IN
        ]
        if all(each.privacy is not Privacy.DRAWING for each in reasons) or not all(map(self.audience.may_read, marks)):
            return ""
        pictures = (drawing.removesuffix(".md") + ending for ending in _EXPORT_ENDINGS)
        return next((path for path in pictures if path in self._all_paths and self.is_readable(path)), "")

    def _was_cut(self, path: str, fragment: str) -> bool:
        """Whether a heading or an id that a page lacks was in a part that is gone."""
        filtered = self.filtered(path)
        if not (filtered.secret_count or filtered.comment_count):
            return False
        if self._with_all_links(path).anchor_for(fragment) is not None:
            return False
        name = letters(fragment)
        if name and _letters_in(self.source(path)).count(name) > _letters_in(filtered.text.body.text).count(name):
            return True
        with_secrets = filter_page(path, self.source(path), keep_secrets=True, guesses=False).text
        return read_page(path, path, with_secrets).anchor_for(fragment) is not None

    @cached_property
    def _finder(self) -> FileFinder:
        def front_matter(path: str) -> Properties:
            return Properties(PageText.of(self.source(path) if self.files.target_of(path) else "").front)

        return FileFinder(self.files.paths, front_matter, self.is_readable)
