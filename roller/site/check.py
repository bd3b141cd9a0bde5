"""`roller check`. MkDocs gives up on a slip in mkdocs.yml before any plugin loads, so this has to run ahead of it."""

from pathlib import Path

from roller.declared.document import lines_of
from roller.declared.fences import Fence, roller_fences
from roller.errors import RollerError
from roller.site.page import PageContext
from roller.site.parts import block_content
from roller.site.plugin import load_as_mkdocs_does
from roller.site.slips.config_file import ConfigFile
from roller.site.slips.reporting import annotate


def check_project(path: Path) -> None:
    """Raises the first mistake in this mkdocs.yml, or in a block on one of its pages, with its file and line."""
    try:
        file = ConfigFile(path)
        file.check(whole=True)
        site = load_as_mkdocs_does(file, path)
        for page in site.project.pages:
            if page.partition("/")[0] not in site.hidden_folders:
                _check_blocks(site.context(page))
    except RollerError as error:
        annotate("error", str(error), path.parent)
        raise


def _check_blocks(page: PageContext) -> None:
    with page.mistakes_at(lambda error: error.line or 1):
        fences = list(roller_fences(lines_of(page.read(page.path))))
    for fence in fences:
        _check_block(fence, page)


def _check_block(fence: Fence, page: PageContext) -> None:
    with page.mistakes_at(lambda error: fence.first + 1 + (error.line or 0)):
        block_content(fence.text, page)
