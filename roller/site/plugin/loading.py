"""From MkDocs' settings to a publication, and a slip in them told with its line."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from mkdocs.config.defaults import MkDocsConfig
from mkdocs.exceptions import Abort, ConfigurationError, MkDocsException

from roller.book.page import PAGE_ENDINGS
from roller.book.vault import Vault
from roller.errors import RollerError
from roller.site.config.config_file import ConfigFile
from roller.site.publication import Publication
from roller.starter import supplied_to


def publication(config: MkDocsConfig, options: dict[str, Any], *, serving: bool = False) -> Publication:
    """In a folder made by `roller new`, it also gives `config` the package's theme."""
    docs, file = Path(config.docs_dir), ConfigFile(Path(config.config_file_path or "mkdocs.yml"))
    left_out = [spec for spec in (config.exclude_docs, None if serving else config.draft_docs) if spec]

    def is_left_out(path: str) -> bool:
        is_setting = ".obsidian/" in path  # these say what is private
        return not is_setting and (path.startswith("templates/") or any(each.match_file(path) for each in left_out))

    supplied: dict[str, Path] = {}
    if stock := supplied_to(file.path.parent):
        config.theme.dirs.insert(bool(config.theme.custom_dir), str(stock.theme))
        supplied = {page: stock.docs / page for page in stock.pages if not (docs / page).exists()}
    file.check_icons(lambda path: in_theme(config, path) or (docs / path).is_file())
    vault = Vault.at(docs, is_left_out, rulebook=options.get("games") is not None, supplied=supplied)
    vault.has_site, vault.directory_urls = True, config.use_directory_urls
    own_theme = Path(config.theme.custom_dir).rglob("*") if config.theme.custom_dir else ()
    texts = (each.read_text("utf-8", "replace") for each in own_theme if each.suffix in (".html", ".css"))
    return Publication(file, options, vault, config.nav, texts)


def in_theme(config: MkDocsConfig, path: str) -> bool:
    return not path.endswith(PAGE_ENDINGS) and any(Path(folder, path).is_file() for folder in config.theme.dirs)


def load_as_mkdocs_does(file: ConfigFile) -> Publication:
    """Refuses whatever would stop a build before its first page, with the line where MkDocs gives none."""
    config = MkDocsConfig(config_file_path=str(file.path.absolute()))
    try:
        with file.path.open("rb") as opened:
            config.load_file(opened)
    except MkDocsException as error:
        raise file.mistake(1, str(error.message)) from None
    errors, warnings = config.validate()
    for key, complaint in (*errors, *warnings):
        raise file.refused(key, str(complaint), [name for name, _ in MkDocsConfig._schema])
    if (options := getattr(config.plugins.get("roller"), "options", None)) is None:
        raise file.mistake(file.line_of("plugins"), "roller is not among the plugins. Under plugins:, add - roller")
    return publication(config, options)


def explaining_slips(rebuild: Callable[[], None], path: Path) -> None:
    """While it serves, MkDocs reads its settings again before any plugin runs, and meets a slip with a traceback."""
    try:
        rebuild()
    except ConfigurationError as error:
        try:
            load_as_mkdocs_does(ConfigFile(path))
        except RollerError as explained:
            raise Abort(str(explained)) from None
        raise Abort(error.message) from None
