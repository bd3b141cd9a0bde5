"""A folder's pages in reading order, as entries of MkDocs' `nav` or as a page of contents."""

import re
from collections.abc import Callable, Iterator, Sequence
from math import ceil, sqrt
from typing import Any
from urllib.parse import quote

from roller.declared.folders import GameFolder, index_of, title_of
from roller.declared.front_matter import front_matter

Nav = list[Any]

_LONGEST_LIST = 30
_AT_THE_BACK = ("gm-screen.md", "rulings.md", "glossary.md", "reference.md", "print.md")
_IN_FRONT = ("index", "rules", "play", "gm-screen")


def in_order(game: GameFolder, pages: Sequence[str]) -> list[str]:
    """What a new player needs first, then the rest by name with subfolders last, then what is for looking up."""
    front = [game.home, f"{game.name}/rules.md", game.play, game.play and game.screen]
    back = [f"{game.name}/{name}" for name in _AT_THE_BACK]
    indexes = {index_of(folder, pages) for folder in {page.rpartition("/")[0] for page in pages}}

    def place(page: str) -> tuple[int, object]:
        if page in front:
            return 0, front.index(page)
        if page in back:
            return 2, back.index(page)
        *folders, name = page.rpartition(".")[0].split("/")
        return 1, [*((2, natural_order(folder)) for folder in folders), (page not in indexes, natural_order(name))]

    return sorted(pages, key=place)


def section(folder: str, pages: Sequence[str], read: Callable[[str], str]) -> Nav:
    """The entries for a folder's pages, which are in order, with a section for each subfolder."""
    children: dict[str, list[str]] = {}
    for page in pages:
        children.setdefault(page.removeprefix(f"{folder}/").partition("/")[0], []).append(page)
    entries: list[tuple[str, Any]] = []
    for name, inside in children.items():
        if inside == [path := f"{folder}/{name}".lstrip("/")]:
            entries.append((name.rpartition(".")[0], path))
        else:
            index = index_of(path, inside)
            title = title_of(path, front_matter(read(index) if index else ""))
            entries.append((name, {as_title(title): section(path, inside, read)}))
    return _in_runs(entries)


def _in_runs(entries: Sequence[tuple[str, Any]]) -> Nav:
    """Every page carries the list that it is in, so a very long one is split, as a dictionary is into volumes."""
    if len(entries) <= _LONGEST_LIST:
        return [entry for _, entry in entries]
    first = 1 + max((at for at, (name, _) in enumerate(entries[:4]) if name in _IN_FRONT), default=0)
    middle = [each for each in entries[first:] if f"{each[0]}.md" not in _AT_THE_BACK]
    back = [entry for name, entry in entries[first:] if f"{name}.md" in _AT_THE_BACK]
    size = ceil(sqrt(len(middle) * 2))
    runs = (middle[start : start + size] for start in range(0, len(middle), size))
    blank = front_matter("")
    return [
        *(entry for _, entry in entries[:first]),
        *(
            {as_title(" – ".join(title_of(run[end][0], blank) for end in (0, -1))): [entry for _, entry in run]}
            for run in runs
        ),
        *back,
    ]


def as_title(text: str) -> str:
    """The theme writes titles into the page as they are."""
    return text.replace("<", "&lt;").replace(">", "&gt;").replace('"', "&quot;")


def paths_in(entry: Any) -> Iterator[str]:
    if isinstance(entry, str):
        yield entry.removeprefix("./")
    else:
        for child in entry.values() if isinstance(entry, dict) else entry or ():
            yield from paths_in(child)


def contents_page(game: GameFolder, pages: Sequence[str], read: Callable[[str], str]) -> str:
    """A front page for a folder that has none: its title, and its part of the navigation as a list."""

    def items(entries: Nav, indent: str) -> Iterator[str]:
        for entry in entries:
            if isinstance(entry, str):
                title = title_of(entry.rpartition(".")[0], front_matter(read(entry)))
                yield f"{indent}- [{_as_markdown(title)}]({quote(entry.partition('/')[2])})"
            else:
                [(title, inside)] = entry.items()
                yield from (f"{indent}- {_as_markdown(title)}", *items(inside, f"{indent}    "))

    listed = items(section(game.name, pages, read), "")
    return "\n".join(["---", "search: {exclude: true}", "---", f"# {_as_markdown(game.title)}", "", *listed, ""])


def _as_markdown(title: str) -> str:
    return re.sub(r"[\\`*_\[\]{}~=^%|#]", lambda mark: f"&#{ord(mark[0])};", as_title(title))


def natural_order(name: str) -> list[object]:
    """So that chapter 2 comes before chapter 10."""
    return [int(part) if at % 2 else part for at, part in enumerate(re.split(r"(\d+)", name.casefold()))]
