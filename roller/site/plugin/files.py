"""Brings MkDocs' list of files into line with what the publication publishes."""

import re
from functools import partial
from pathlib import Path

from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure.files import File, Files, InclusionLevel
from pathspec import GitIgnoreSpec

from roller.book.diagnostics import Cause, Note
from roller.site import menu
from roller.site.plugin.loading import in_theme
from roller.site.publication import Publication

_NO_TARGET = "This is a shortcut to a file that is not here. Copy the file in."


def exclude_rivals(site: Publication, config: MkDocsConfig) -> None:
    """MkDocs would warn of a README beside an index before we could move it, or drop it for a private one."""
    vault = site.vault
    private = (path for path in vault.paths if path.endswith(("/index.md", "/README.md")) and vault.is_private(path))
    patterns = GitIgnoreSpec.from_lines(
        "/" + re.sub(r"[\\*?\[\]]", r"\\\g<0>", path) for path in (*vault.moved, *private)
    )
    config.exclude_docs = config.exclude_docs + patterns if config.exclude_docs else patterns


def choose_files(site: Publication, files: Files, config: MkDocsConfig, *, serving: bool) -> None:
    """Leaves out what is private or hidden, adds our own pages, and completes the navigation."""
    vault = site.vault
    published = {*vault.pages, *site.attachments} - {*vault.moved}
    for file in [file for file in files if file.src_dir == config.docs_dir]:
        if not Path(config.docs_dir, path := file.src_uri).exists():
            site.reporter.add(Note(Cause.FILE, path, 1, _NO_TARGET))
            files.remove(file)
        elif vault.is_ours(path) and path not in published and not in_theme(config, path):
            files.remove(file)
    made = partial(File.generated, config, inclusion=InclusionLevel.NOT_IN_NAV)
    for path in filter(vault.has, vault.supplied):
        files.append(made(path, abs_src_path=str(vault.supplied[path])))
    for path, built in vault.moved.items():
        files.append(moved := File(path, config.docs_dir, config.site_dir, config.use_directory_urls, dest_uri=built))
        moved.inclusion = InclusionLevel.INCLUDED
    absent = (InclusionLevel.EXCLUDED, None if serving else InclusionLevel.DRAFT)
    pages = {file.src_uri: file for file in files if file.inclusion not in absent and file.is_documentation_page()}
    for path in filter(site.draws, pages):
        if site.book.index.redirect(vault.page(path)):
            pages[path].inclusion = InclusionLevel.NOT_IN_NAV
    unlisted = {path for path, file in pages.items() if file.inclusion == InclusionLevel.NOT_IN_NAV}
    for path, content in vault.made.items():
        files.append(made(path, content=content))
    config.nav = menu.completed(site, config.nav, {**pages, **vault.made}, unlisted)
