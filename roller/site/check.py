"""`roller check`. MkDocs gives up on a mistake in mkdocs.yml before any plugin loads, so this runs ahead of it."""

from pathlib import Path

from markdown import Markdown

from roller.errors import RollerError
from roller.site.config.config_file import ConfigFile
from roller.site.extension import RollerExtension
from roller.site.parts.blocks import block_content
from roller.site.plugin.loading import load_as_mkdocs_does
from roller.site.project import Project
from roller.site.reporting import annotate
from roller.site.theme.page_settings import theme_settings


def check_project(path: Path, *, notes: bool = False) -> list[str]:
    """Raises the first mistake in this mkdocs.yml, or in a block on one of its pages, with its file and line.

    With `notes`, it also draws every page as a build does, and gives all that would be reported.
    """
    try:
        file = ConfigFile(path)
        file.check(whole=True)
        project = load_as_mkdocs_does(file)
        site = project.for_players
        for page in map(site.context, site.vault.pages):
            for block in site.book.blocks(page.source):
                block_content(block, page)
    except RollerError as error:
        annotate("error", str(error), path.parent)
        raise
    return _notes(project) if notes else []


def _notes(project: Project) -> list[str]:
    site = project.for_players
    extension = RollerExtension()
    for path in site.vault.pages:
        extension.page = page = site.context(path)
        Markdown(extensions=[extension]).convert(page.source.text.body.text or ".")
        theme_settings(page, lambda _: False)
    site.reporter.add(*project.notes(), *site.notes())
    return sorted(map(site.reporter.line, site.reporter.notes))
