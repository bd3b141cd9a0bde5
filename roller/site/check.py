"""`roller check`. MkDocs gives up on a mistake in mkdocs.yml before any plugin loads, so this runs ahead of it."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from markdown import Markdown

from roller.book.privacy.audience import GM
from roller.errors import RollerError
from roller.site.config.config_file import ConfigFile
from roller.site.editions.key_file import read_key
from roller.site.extension import RollerExtension
from roller.site.parts.blocks import block_content
from roller.site.plugin.loading import load_as_mkdocs_does
from roller.site.project import Project
from roller.site.publication import Publication
from roller.site.reporting import annotate
from roller.site.theme.page_settings import theme_settings


def check_project(path: Path, *, notes: bool = False) -> list[str]:
    """Raises the first mistake in this mkdocs.yml, or in a block on one of its pages, with its file and line.

    With `notes`, it also draws every page as a build does, and gives all that would be reported.
    """
    project = load_checked_project(path)
    with _annotating(path):
        _check_blocks(project.for_players)
        if project.has_secrets and read_key(path.parent):
            _check_blocks(project.publication(GM))
    return _notes(project) if notes else []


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


def _notes(project: Project) -> list[str]:
    site = project.for_players
    extension = RollerExtension()
    for path in site.vault.pages:
        extension.page = page = site.context(path)
        Markdown(extensions=[extension]).convert(page.source.text.body.text or ".")
        theme_settings(page, lambda _: False)
    site.reporter.add(*project.notes(), *site.notes())
    return sorted(map(site.reporter.line, site.reporter.notes))
