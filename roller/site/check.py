"""`roller check`. MkDocs gives up on a mistake in mkdocs.yml before any plugin loads, so this runs ahead of it."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from markdown import Markdown

from roller.book.diagnostics import Cause, Note
from roller.book.entries.list_block import is_list_block
from roller.book.pages.front_matter import normal_name
from roller.errors import RollerError, join_names, quoted
from roller.site.config.config_file import ConfigFile
from roller.site.editions.key_file import read_key
from roller.site.extension import RollerExtension
from roller.site.github import annotate
from roller.site.parts.blocks import block_content
from roller.site.parts.lists import lists_of
from roller.site.plugin.loading import load_as_mkdocs_does
from roller.site.project import Project
from roller.site.publication import Publication
from roller.site.theme.page_settings import theme_settings

_EXAMPLES = 3


def check_project(path: Path, *, notes: bool = False) -> list[str]:
    """Raises the first mistake in this mkdocs.yml, or in a block on one of its pages, with its file and line.

    It gives a line for each pattern under a game's `read`, which says how many entries that found nothing in.
    With `notes`, it also draws every page as a build does, and gives all that would be reported.
    """
    project = load_checked_project(path)
    with _annotating(path):
        _check_blocks(project.for_players)
        if project.has_secrets and read_key(path.parent):
            _check_blocks(project.for_gm)
    site = project.for_players
    patterns = [site.reporter.line(note) for slug in site.folders for note in _pattern_notes(site, slug)]
    return list(dict.fromkeys([*(_notes(project) if notes else []), *patterns]))


def load_checked_project(path: Path) -> Project:
    """Loads the project of this mkdocs.yml, and raises the first mistake in it."""
    with _annotating(path):
        file = ConfigFile(path)
        file.check(whole=True)
        return load_as_mkdocs_does(file)


@contextmanager
def _annotating(path: Path) -> Iterator[None]:
    try:
        yield
    except RollerError as error:
        annotate("error", str(error), path.parent)
        raise


def _check_blocks(site: Publication) -> None:
    for page in map(site.context, site.vault.pages):
        for block in site.book.blocks(page.source):
            block_content(block, page)


def _pattern_notes(site: Publication, slug: str) -> Iterator[Note]:
    """Counts, for each of a game's patterns, the entries that it finds nothing in.

    Those count that a list or the sheet wants the property of. If none does, every page of the game counts.
    """
    book, game = site.book, site.folders[slug]
    patterns = book.entries.patterns_of(game.name)
    yield from patterns.notes
    if not patterns.by_name:
        return
    blocks = (block for path in site.pages[slug] for block in book.blocks(site.vault.page(path)))
    lists = (lists_of(book).read(block) for block in blocks if is_list_block(block))
    uses = [*book.sources[slug].sheet_book.used, *((each.entries, each.columns) for each in lists)]
    for name, pattern in patterns.by_name.items():
        wanted = (entry for entries, fields in uses if name in map(normal_name, fields) for entry in entries)
        entries = list({entry.identity: entry for entry in wanted}.values())
        entries = entries or book.entries.named(".", f"{game.name}/index.md", [])
        missed = [entry.name for entry in entries if entry.get(name) is None]
        message = f"The pattern {quoted(pattern.written)} for {pattern.name} found nothing"
        message += f" for {len(missed):,} of {len(entries):,} entries"
        if missed:
            message += f", such as {join_names(missed[:_EXAMPLES])}"
        yield Note(Cause.PATTERN, game.home, pattern.line, f"{message}.")


def _notes(project: Project) -> list[str]:
    site = project.for_players
    extension = RollerExtension()
    for path in site.vault.pages:
        extension.page = page = site.context(path)
        Markdown(extensions=[extension]).convert(page.source.text.body.text or ".")
        theme_settings(page, lambda _: False)
    site.reporter.add(*project.notes(), *site.notes())
    return sorted(map(site.reporter.line, site.reporter.notes))
