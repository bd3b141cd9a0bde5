"""A folder's pages in reading order, as entries of MkDocs' `nav` or as a page of contents."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from math import ceil, inf, sqrt
from typing import Any
from urllib.parse import quote

from roller.book.games import GameFolder
from roller.book.layout import PRINT_PAGE, SCREEN_PAGE, folders_above, front_page_of, natural_order
from roller.book.pages.titles import letters, title_from_name
from roller.book.vault import Vault

Nav = list[Any]

_LONGEST_LIST = 30
_AT_THE_BACK = (SCREEN_PAGE, "rulings.md", "glossary.md", "reference.md", PRINT_PAGE)
_IN_FRONT = ("index", "rules", "play", "gm-screen")


def in_order(game: GameFolder, pages: Sequence[str], vault: Vault) -> list[str]:
    """A game's pages in reading order.

    What a new player needs comes first, then the rest by name with subfolders last, then what is for looking up. A
    `nav_order` puts a page, or the folder whose front page it is, ahead of all that have none.
    """
    front = [game.home, f"{game.name}/rules.md", game.play, game.play and game.screen]
    back = [f"{game.name}/{name}" for name in _AT_THE_BACK]
    folders = {folder for page in pages for folder in folders_above(page)}
    indexes = {folder: front_page_of(folder, pages) for folder in folders}
    folder_of_index = {index: folder for folder, index in indexes.items()}

    def rank(path: str, page: str) -> tuple[float, int, object]:
        written = vault.page(page).front.text("nav_order") if page else ""
        order = float(written) if re.fullmatch(r"-?[0-9]{1,9}(\.[0-9]+)?", written) else inf
        if path in front:
            return (order if order < inf else -inf), 0, front.index(path)
        if path in back:
            return order, 3, back.index(path)
        return order, 1 + (path in folders), natural_order(path.rpartition("/")[2].removesuffix(".md"))

    def place(page: str) -> list[tuple[float, int, object]]:
        folder = folder_of_index.get(page, page.rpartition("/")[0])
        above = folders_above(f"{folder}/")[1:]
        is_first = page in folder_of_index or page == game.home
        return [*(rank(each, indexes[each]) for each in above), (-inf, -1, 0) if is_first else rank(page, page)]

    return sorted(pages, key=place)


def section(folder: str, pages: Sequence[str], vault: Vault, title: str = "") -> Nav:
    """The entries for a folder's pages, which are in order, with a section for each subfolder.

    No page repeats the `title` of the section that it opens.
    """
    relative_paths = {
        page: page.removeprefix(f"{folder}/") if page.startswith(f"{folder}/") or not folder else "" for page in pages
    }
    subfolders = {relative.partition("/")[0] for relative in relative_paths.values() if "/" in relative}
    children: dict[str, list[str]] = {}
    for page, relative in relative_paths.items():
        stem = relative.rpartition(".")[0]  # a page beside a folder of its name opens that folder
        children.setdefault(stem if stem in subfolders else relative.partition("/")[0], []).append(page)
    titles = {name: _title_of(f"{folder}/{name}".lstrip("/"), children[name], vault) for name in subfolders}
    repeated = Counter(titles.values())
    entries: list[tuple[str, Any]] = []
    for name, inside in children.items():
        if name in subfolders:
            own = titles[name] if repeated[titles[name]] == 1 else title_from_name(name)
            entries.append((name, {escape_title(own): section(f"{folder}/{name}".lstrip("/"), inside, vault, own)}))
        elif not entries and title and letters(vault.page(inside[0]).title) == letters(title):
            entries.append(("index", {_front_page_title(folder, inside[0], vault, title): inside[0]}))
        else:
            entries += [(name.rpartition(".")[0], page) for page in inside]
    return _split_long_list(entries)


def _front_page_title(folder: str, page: str, vault: Vault, title: str) -> str:
    """What the menu calls the page that opens the section `title`."""
    if page not in vault.generated:
        return "Overview"
    return f"List of {escape_title(title)}" if "/" in folder else "Contents"


def _title_of(folder: str, pages: Sequence[str], vault: Vault) -> str:
    index = front_page_of(folder, pages)
    return (index and vault.page(index).title_for_its_folder) or title_from_name(folder)


def _split_long_list(entries: Sequence[tuple[str, Any]]) -> Nav:
    """Split a very long list of entries into alphabetical groups, since every page carries its list."""
    if len(entries) <= _LONGEST_LIST:
        return [entry for _, entry in entries]
    first = 1 + max((at for at, (name, _) in enumerate(entries[:4]) if name in _IN_FRONT), default=0)
    middle = [each for each in entries[first:] if f"{each[0]}.md" not in _AT_THE_BACK]
    back = [entry for name, entry in entries[first:] if f"{name}.md" in _AT_THE_BACK]
    return [*(entry for _, entry in entries[:first]), *_in_groups(middle), *back]


def _in_groups(entries: Sequence[tuple[str, Any]]) -> Nav:
    """Alphabetical groups. Where those would be long lists too, there are fewer of them, each split again."""
    size = ceil(sqrt(len(entries) * 2))
    if size > _LONGEST_LIST:
        size = ceil(len(entries) ** (2 / 3))
    nav: Nav = []
    for start in range(0, len(entries), size):
        group = entries[start : start + size]
        title = f"{title_from_name(group[0][0])} – {title_from_name(group[-1][0])}"
        inside = _in_groups(group) if len(group) > _LONGEST_LIST else [entry for _, entry in group]
        nav.append({escape_title(title): inside})
    return nav


def escape_title(text: str) -> str:
    """Escape a title, since the theme writes titles into the page as they are."""
    return text.replace("<", "&lt;").replace(">", "&gt;").replace('"', "&quot;")


def paths_in(entry: Any) -> Iterator[str]:
    """Every path in a `nav` entry, at any depth."""
    if isinstance(entry, str):
        yield entry.removeprefix("./")
    elif isinstance(entry, dict):
        yield from paths_in(list(entry.values()))
    elif entry:
        for child in entry:
            yield from paths_in(child)


def contents_page(game: GameFolder, pages: Sequence[str], vault: Vault) -> str:
    """A front page for a folder that has none: its title, and its part of the navigation as a list."""

    def items(entries: Nav, indent: str) -> Iterator[str]:
        for entry in entries:
            [(title, inside)] = entry.items() if isinstance(entry, dict) else [(vault.page(entry).title, entry)]
            if isinstance(inside, str):
                yield f"{indent}- [{_as_markdown(title)}]({quote(inside.partition('/')[2])})"
            else:
                yield from (f"{indent}- {_as_markdown(title)}", *items(inside, f"{indent}    "))

    listed = items(section(game.name, pages, vault), "")
    return "\n".join(["---", "search: {exclude: true}", "---", f"# {_as_markdown(game.title)}", "", *listed, ""])


def _as_markdown(title: str) -> str:
    return re.sub(r"[\\`*_\[\]{}~=^%|#]", lambda mark: f"&#{ord(mark[0])};", escape_title(title))


def folder_page(folder: str) -> str:
    """A front page for a subfolder that has none: its title, and a list of its entries."""
    title = f"# {_as_markdown(title_from_name(folder))}"
    return "\n".join(
        ["---", "search: {exclude: true}", "---", title, "", "```roller", "show: list", "of: .", "```", ""]
    )
