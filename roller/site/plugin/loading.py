"""From MkDocs' settings to a project, with the line of any mistake in them."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from mkdocs.config.defaults import MkDocsConfig
from mkdocs.exceptions import Abort, ConfigurationError, MkDocsException
from pathspec import GitIgnoreSpec

from roller.book.layout import is_page
from roller.book.source_files import FolderFiles
from roller.book.vault import VaultSettings
from roller.errors import RollerError
from roller.site.config.config_file import ConfigFile
from roller.site.config.exclusions import check_exclusions
from roller.site.project import Project
from roller.starter import supplied_to


def load_project(config: MkDocsConfig, options: dict[str, Any], *, serving: bool = False) -> Project:
    """Makes the project of a loaded MkDocs configuration.

    In a folder made by `roller new`, it also gives `config` the package's theme.
    """
    docs = Path(config.docs_dir)
    file = ConfigFile(Path(config.config_file_path or "mkdocs.yml"))
    exclusions = _exclusions(config, serving)

    def is_excluded(path: str) -> bool:
        return path.startswith("templates/") or any(spec.match_file(path) for spec in exclusions)

    if stock := supplied_to(file.path.parent):
        position = 1 if config.theme.custom_dir else 0  # after the host's own
        config.theme.dirs.insert(position, str(stock.theme))
    file.check_icons(lambda path: in_theme(config, path) or (docs / path).is_file())
    files = FolderFiles(docs, is_excluded, supplied_pages(config))
    settings = VaultSettings(options.get("games") is not None, has_site=True, directory_urls=config.use_directory_urls)
    own_theme = Path(config.theme.custom_dir).rglob("*") if config.theme.custom_dir else ()
    theme_texts = (each.read_text("utf-8", "replace") for each in own_theme if each.suffix in (".html", ".css"))
    return Project(file, options, files, settings, config.nav, theme_texts)


def _exclusions(config: MkDocsConfig, serving: bool) -> list[GitIgnoreSpec]:
    return [spec for spec in (config.exclude_docs, None if serving else config.draft_docs) if spec]


def check_exclusions_of(project: Project, config: MkDocsConfig, *, serving: bool = False) -> None:
    patterns = [str(each.pattern) for spec in _exclusions(config, serving) for each in spec.patterns if each.include]
    published = [*project.for_players.vault.pages, *project.for_players.attachments]
    check_exclusions(project.config_file, patterns, project.all_paths, published)


def supplied_pages(config: MkDocsConfig) -> dict[str, Path]:
    """The guide's pages that a folder made by `roller new` takes from the package."""
    stock = supplied_to(Path(config.config_file_path or "mkdocs.yml").parent)
    if not stock:
        return {}
    return {page: stock.docs / page for page in stock.pages if not Path(config.docs_dir, page).exists()}


def in_theme(config: MkDocsConfig, path: str) -> bool:
    return not is_page(path) and any(Path(folder, path).is_file() for folder in config.theme.dirs)


def load_as_mkdocs_does(file: ConfigFile) -> Project:
    """Loads a project from its mkdocs.yml, outside a build.

    Refuses whatever would stop a build before its first page, with the line where MkDocs gives none.
    """
    config = MkDocsConfig(config_file_path=str(file.path.absolute()))
    try:
        with file.path.open("rb") as opened:
            config.load_file(opened)
    except MkDocsException as error:
        raise file.mistake(1, str(error.message)) from None
    errors, warnings = config.validate()
    for key, complaint in (*errors, *warnings):
        raise file.explain_complaint(key, str(complaint), [name for name, _ in MkDocsConfig._schema])
    if (options := getattr(config.plugins.get("roller"), "options", None)) is None:
        raise file.mistake(file.line_of("plugins"), "roller is not among the plugins. Under plugins:, add - roller")
    project = load_project(config, options)
    check_exclusions_of(project, config)
    return project


def rebuild_or_explain(rebuild: Callable[[], None], path: Path) -> None:
    """Rebuilds the preview, and gives a mistake in mkdocs.yml its line.

    While it serves, MkDocs reads its settings again before any plugin runs, and meets a mistake with a traceback.
    """
    try:
        rebuild()
    except ConfigurationError as error:
        try:
            load_as_mkdocs_does(ConfigFile(path))
        except RollerError as explained:
            raise Abort(str(explained)) from None
        raise Abort(error.message) from None
