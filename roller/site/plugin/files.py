"""Gives MkDocs the files that a publication publishes, in place of those that it would find in docs/."""

from functools import partial
from urllib.parse import quote

from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure.files import File, Files, InclusionLevel, file_sort_key, set_exclusions
from mkdocs.utils import get_relative_url

from roller.book.layout import is_page
from roller.site import menu
from roller.site.plugin.loading import in_theme, supplied_pages
from roller.site.project import Project
from roller.site.publication import Publication

_REDIRECT = """<!doctype html><title>Moved</title><script>location.replace("{address}" + location.hash)</script>
<meta http-equiv="refresh" content="0; url={address}"><a href="{address}">This page has moved.</a>
"""


def add_files(site: Publication, files: Files, config: MkDocsConfig) -> None:
    """Adds the host's pages and attachments, and the generated pages."""
    vault = site.vault
    supplied = supplied_pages(config)
    generated = partial(File.generated, config, inclusion=InclusionLevel.NOT_IN_NAV)
    own = []
    for path in vault.paths:
        replaces_theme_file = in_theme(config, path)
        if path in supplied:
            own.append(generated(path, abs_src_path=str(supplied[path])))
        elif (is_page(path) or path in site.attachments or replaces_theme_file) and not _is_shadowed(site, path):
            own.append(_file_in_docs(site, path, config))
    set_exclusions(own, config)
    for file in sorted(own, key=file_sort_key):
        if theme_file := files.get_file_from_path(file.src_uri):
            files.remove(theme_file)
        files.append(file)
    for path, former in vault.former_addresses.items():
        address = get_relative_url(quote(vault.address(path)) or "./", quote(former))
        files.append(generated(former, content=_REDIRECT.format(address=address)))
    for path, markdown in vault.generated.items():
        files.append(generated(path, content=markdown))


def _is_shadowed(site: Publication, path: str) -> bool:
    """Among the pages that MkDocs draws, it leaves out a README that stands beside an index."""
    is_readme = f"/{path}".endswith("/README.md")
    return is_readme and not site.draws(path) and site.vault.has(path.removesuffix("README.md") + "index.md")


def _file_in_docs(site: Publication, path: str, config: MkDocsConfig) -> File:
    file = File(path, config.docs_dir, config.site_dir, config.use_directory_urls, dest_uri=site.vault.moved.get(path))
    if path.startswith("."):  # such as .well-known/, which MkDocs would drop
        file.inclusion = InclusionLevel.INCLUDED
    elif is_page(path) and site.draws(path) and site.book.index.redirect(site.vault.page(path)):
        file.inclusion = InclusionLevel.NOT_IN_NAV
    return file


def complete_nav(project: Project, site: Publication, files: Files, config: MkDocsConfig, *, serving: bool) -> None:
    """Takes what is private out of the host's `nav`, and puts the games in."""
    absent = [InclusionLevel.EXCLUDED] if serving else [InclusionLevel.EXCLUDED, InclusionLevel.DRAFT]
    pages = {file.src_uri: file for file in files if file.is_documentation_page() and file.inclusion not in absent}
    unlisted = {
        path
        for path, file in pages.items()
        if file.inclusion == InclusionLevel.NOT_IN_NAV and file.generated_by is None
    }
    config.nav = menu.nav_with_games(project, site, config.nav, pages, unlisted)
