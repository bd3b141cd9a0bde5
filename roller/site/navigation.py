"""Puts the published games and the house rules into a site's navigation, so that nobody has to list their pages."""

from collections.abc import Iterator, Sequence
from typing import Any

from roller.site.host_files import HOUSE_RULES
from roller.site.settings import Settings

Nav = list[Any]

PRINT_PAGE = "print.md"
_GAME_PAGES = ("index.md", "rules.md", "play.md", "rulings.md", "glossary.md", "reference.md", PRINT_PAGE)


def completed(nav: Nav, pages: Sequence[str], settings: Settings) -> Nav:
    """Whatever the host's own `nav` leaves out goes after its first entry."""
    nav = _without(nav, tuple(f"{slug}/" for slug in settings.hidden))
    listed = set(_paths(nav))
    folders = {slug: settings.games.game(slug).title for slug in settings.published} | {HOUSE_RULES: "House rules"}
    sections = []
    for folder, title in folders.items():
        if missing := [page for page in in_order(pages, folder) if page not in listed]:
            sections.append({title: missing})
    return [*nav[:1], *sections, *nav[1:]]


def in_order(pages: Sequence[str], folder: str) -> list[str]:
    first = _GAME_PAGES[:1] if folder == HOUSE_RULES else _GAME_PAGES
    places = {f"{folder}/{name}": place for place, name in enumerate(first)}
    inside = (page for page in pages if page.startswith(f"{folder}/"))
    return sorted(inside, key=lambda page: (places.get(page, len(first)), page.casefold()))


def _paths(entry: Any) -> Iterator[str]:
    if isinstance(entry, str):
        yield entry
    else:
        for child in entry.values() if isinstance(entry, dict) else entry:
            yield from _paths(child)


def _without(entry: Any, folders: tuple[str, ...]) -> Any:
    """Nothing is left of an entry whose pages are all in these folders."""
    if isinstance(entry, str):
        return None if entry.startswith(folders) else entry
    if isinstance(entry, dict):
        return {title: kept for title, child in entry.items() if (kept := _without(child, folders))}
    return [kept for child in entry if (kept := _without(child, folders))]
