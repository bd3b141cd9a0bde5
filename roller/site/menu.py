"""Puts the games, the house rules and the guide into a host's `nav`, so that nobody has to list their pages.

What it lists already stays where it is.
"""

from collections.abc import Callable, Collection, Sequence
from typing import Any

from roller.declared.document import PAGE_ENDINGS
from roller.declared.project import GUIDE, HOUSE_RULES
from roller.site.navigation import Nav, as_title, natural_order, paths_in, section
from roller.site.publication import Publication

_FOR_PROGRAMMERS = ("guide/python.md", "guide/performance.md", "guide/contributing.md")
# A nav that lacks one of these was written knowing of it, so the host has taken it out.
_FIRST_PAGES = (
    *(f"{name}.md" for name in ("index", "dice", "compare", "log")),
    *_FOR_PROGRAMMERS,
    *(f"guide/{name}.md" for name in ("hosting", "settings", "house-rules", "workbench", "saved-data")),
)


def completed(site: Publication, nav: Nav | None, existing: Collection[str], unlisted: Collection[str]) -> Nav | None:
    """Games and loose pages that the host's `nav` leaves out go after its first entry. `unlisted` ones stay out."""
    rulebook = site.project.is_rulebook
    if nav is None and not rulebook:
        return None
    if nav is None:
        others = sorted((page for page in existing if not site.game_at(page)), key=lambda page: page != "index.md")
        nav = section("", [page for page in others if page not in unlisted], site.source)
    nav = _without(nav, lambda path: _is_gone(site, path, existing))
    listed = {*paths_in(nav), *unlisted}
    sections = []
    for slug, game in site.folders.items():
        missing = [page for page in site.pages[slug] if page not in listed and page in existing]
        entries = section(game.name, missing, site.source)
        if not any(page in listed and page not in unlisted for page in site.pages[slug]):
            sections += [{as_title(game.title): entries}] if entries else []
        elif rulebook or slug == HOUSE_RULES or site.project.readers[slug].ours:
            if own := _section_for(nav, game.name):
                own += entries
            elif set(missing) - set(site.generated):
                sections.append({as_title(game.title): entries})
    if rulebook and (guide := _section_for(nav, GUIDE)):
        _add_to_guide(guide, sorted(p for p in existing if p.startswith(f"{GUIDE}/") and p not in listed))
    stray = _loose([page for page in existing if page not in listed]) if rulebook else []
    return [*nav[:1], *sections, *stray, *nav[1:]]


def _is_gone(site: Publication, path: str, existing: Collection[str]) -> bool:
    if path.partition("/")[0] in site.hidden_folders:
        return True
    elsewhere = ":" in path or path.startswith(("/", "../"))
    found = path.removeprefix("./") in existing or (path in site.project.paths and not path.endswith(PAGE_ENDINGS))
    if gone := site.project.is_rulebook and not elsewhere and not found:
        fix = "Each folder is added by itself, so remove" if path.endswith("/") else "Add it, or remove"
        note = f"nav lists {path}, which is no page here. {fix} this line."
        site.reporter.add(site.file.path.name, site.file.line_with(path), note)
    return gone


def _without(entry: Any, unwanted: Callable[[str], bool]) -> Any:
    """A copy. Nothing is left of an entry whose pages are all unwanted."""
    if isinstance(entry, str):
        return None if unwanted(entry) else entry
    if isinstance(entry, dict):
        return {title: kept for title, child in entry.items() if (kept := _without(child, unwanted))}
    return [kept for child in entry or () if (kept := _without(child, unwanted))]


def _section_for(nav: Nav, folder: str) -> Nav | None:
    """The host's own section that holds pages of this folder and of no other."""
    for entry in nav:
        for child in entry.values() if isinstance(entry, dict) else ():
            if isinstance(child, list):
                pages = [path for path in paths_in(child) if "//" not in path]
                if pages and all(page.startswith(f"{folder}/") for page in pages):
                    return child
                if inner := _section_for(child, folder):
                    return inner
    return None


def _add_to_guide(guide: Nav, missing: Sequence[str]) -> None:
    """An older mkdocs.yml gains the guide's newer pages, ahead of those for programmers."""
    at = next((at for at, entry in enumerate(guide) if set(paths_in(entry)) & set(_FOR_PROGRAMMERS)), len(guide))
    guide[at:at] = [page for page in missing if page not in _FIRST_PAGES]


def _loose(missing: Sequence[str]) -> list[str]:
    """Of the pages that no entry lists, the host's own that lie in no folder."""
    return sorted((page for page in missing if "/" not in page and page not in _FIRST_PAGES), key=natural_order)
