"""`roller check`. MkDocs gives up on a slip in mkdocs.yml before any plugin loads, so this has to run ahead of it."""

from pathlib import Path

from roller.errors import RollerError
from roller.site.config_file import ConfigFile
from roller.site.notes import annotate
from roller.site.plugin import load_as_mkdocs_does


def check_project(path: Path) -> None:
    """Raises the first mistake in this mkdocs.yml, or in its games' rules and sheets, with its file and line."""
    try:
        file = ConfigFile(path)
        file.check(whole=True)
        load_as_mkdocs_does(file, path)
    except RollerError as error:
        annotate("error", str(error), path.parent)
        raise
