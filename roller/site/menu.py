"""Puts the games and the house rules into a host's `nav`, so that nobody has to list their pages.

What it lists already stays where it is.
"""

from collections.abc import Callable, Collection
from typing import Any

from roller.book.diagnostics import Cause, Note
from roller.book.layout import HOUSE_RULES, STOCK_PAGES, is_page, natural_order
from roller.site.navigation import Nav, escape_title, paths_in, section
from roller.site.project import Project
from roller.site.publication import Publication


def nav_with_games(
    project: Project, site: Publication, nav: Nav | None, existing: Collection[str], unlisted: Collection[str]
) -> Nav | None:
    """The host's `nav`, with the games and loose pages that it leaves out added after its first entry.

    `unlisted` pages stay out.
    """
    vault, rulebook = site.vault, site.vault.is_rulebook
    if nav is None and not rulebook:
        return None
    fronts = {f"{game.name}.md" for game in site.folders.values()} & {*existing} if rulebook else set()
    if nav is None:
        others = sorted((page for page in existing if not site.game_at(page)), key=lambda page: page != "index.md")
        nav = section("", [page for page in others if page not in unlisted and page not in fronts], vault)
    nav = _without(nav, lambda path: _should_drop(project, site, path.removeprefix("./"), existing))
    listed = {*paths_in(nav), *unlisted}
    sections = _add_games(site, nav, existing, unlisted, fronts)
    # The stock pages come listed in the nav, so one that it lacks was taken out by the host.
    loose = (page for page in existing if rulebook and "/" not in page and page not in (*STOCK_PAGES, *fronts))
    return [*nav[:1], *sections, *sorted((page for page in loose if page not in listed), key=natural_order), *nav[1:]]


def _add_games(
    site: Publication, nav: Nav, existing: Collection[str], unlisted: Collection[str], fronts: set[str]
) -> Nav:
    """Add each game's missing pages to its section of `nav`, and return new sections for the games that have none.

    `fronts` has the front pages that lie beside their game's folder.
    """
    vault = site.vault
    listed = {*paths_in(nav), *unlisted}
    sections: Nav = []
    for slug, game in site.folders.items():
        pages = [*fronts & {f"{game.name}.md"}, *site.pages[slug]]
        missing = [page for page in pages if page not in listed and page in existing]
        entries = section(game.name, missing, vault, game.title)
        if not any(page in listed and page not in unlisted for page in site.pages[slug]):
            if entries:
                sections.append({escape_title(game.title): entries})
        elif vault.is_rulebook or slug == HOUSE_RULES or site.book.sources[slug].built_in_game:
            if own := _section_for(nav, game.name):
                _merge(own, entries)
            elif set(missing) - set(vault.generated):
                sections.append({escape_title(game.title): entries})
    return sections


def _merge(own: Nav, entries: Nav) -> None:
    """Add entries to a section. A subfolder that it lists already gains its other pages, and is not repeated."""
    for entry in entries:
        [(title, inside)] = entry.items() if isinstance(entry, dict) else [("", entry)]
        same_title = next((each[title] for each in own if isinstance(each, dict) and title in each), None)
        if isinstance(same_title, list) and isinstance(inside, list):
            _merge(same_title, inside)
        else:
            own.append(entry)


def _should_drop(project: Project, site: Publication, path: str, existing: Collection[str]) -> bool:
    """Whether a `nav` entry names a private or missing page. A missing one is reported."""
    if not site.vault.has(path) and project.is_withheld(path):
        return True
    elsewhere = ":" in path or path.startswith(("/", "../"))
    found = path in existing or (site.vault.has(path) and not is_page(path))
    gone = site.vault.is_rulebook and not elsewhere and not found
    if gone:
        fix = "Each folder is added by itself, so remove" if path.endswith("/") else "Add it, or remove"
        note = f"nav lists {path}, which is no page here. {fix} this line."
        site.reporter.add(Note(Cause.NAV, project.config_file.path.name, project.config_file.line_with(path), note))
    return gone


def _without(entry: Any, unwanted: Callable[[str], bool]) -> Any:
    """A copy of a `nav` entry without the unwanted pages, or the sections that this leaves empty."""
    if isinstance(entry, str):
        return None if unwanted(entry) else entry
    if isinstance(entry, dict):
        return {title: kept for title, child in entry.items() if (kept := _without(child, unwanted))}
    return [kept for child in entry or () if (kept := _without(child, unwanted))]


def _section_for(nav: Nav, folder: str) -> Nav | None:
    """The host's own section that holds pages of this folder and of no other."""
    for entry in nav:
        if not isinstance(entry, dict):
            continue
        for child in entry.values():
            if isinstance(child, list):
                pages = [path for path in paths_in(child) if "//" not in path]
                if pages and all(page.startswith(f"{folder}/") for page in pages):
                    return child
                if inner := _section_for(child, folder):
                    return inner
    return None
