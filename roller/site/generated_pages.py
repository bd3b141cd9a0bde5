"""The pages that the site adds to each game: contents, subfolders' lists, a GM's screen and a printable book."""

from typing import NamedTuple

from roller.book.book import Book
from roller.book.games import GameFolder
from roller.book.layout import HOUSE_RULES, PRINT_PAGE, SCREEN_PAGE, folders_above, front_page_of
from roller.site import navigation, printing

_SCREEN_OPENING = """\
---
title: GM's screen
hide: [toc]
search: {exclude: true}
---

# GM's screen

```roller
show: screen
```
"""


class GamePlan(NamedTuple):
    """A game's own `pages` in order, and the Markdown of the `generated` ones.

    `chapters` has, for a printable book or a GM's screen, the pages whose content follows its own.
    """

    folder: GameFolder
    pages: list[str]
    generated: dict[str, str]
    chapters: dict[str, list[str]]


def plan_game(book: Book, slug: str) -> GamePlan:
    """Orders a game's pages, and writes those that the site adds.

    A host's own page at the address of a generated one is left in its place.
    """
    vault = book.vault
    source = book.sources[slug]
    game = source.folder()
    unmoved = [path for path in source.paths if not book.index.redirect(vault.page(path))]
    pages = navigation.in_order(game, unmoved or source.paths, vault)
    taken = {path.lower() for path in source.paths}
    generated: dict[str, str] = {}
    chapters: dict[str, list[str]] = {}

    def is_free(path: str) -> bool:
        stem = path.removesuffix(".md").lower()
        return taken.isdisjoint((f"{stem}.md", f"{stem}/index.md", f"{stem}/readme.md"))

    if not game.home:
        game = game._replace(home=pages[0])
        if vault.is_rulebook and not vault.has(f"{game.name}.md"):
            contents = f"{game.name}/index.md"
            generated[contents] = navigation.contents_page(game, pages, vault)
            if len(pages) > 1:
                game = game._replace(home=contents)
    if is_free(printable := f"{game.name}/{PRINT_PAGE}"):
        generated[printable] = printing.OPENING
        chapters[printable] = [page for page in pages if printing.is_chapter(vault.page(page), game)]
    is_played = game.play or (vault.is_rulebook and slug != HOUSE_RULES)
    if is_played and not game.screen and is_free(screen := f"{game.name}/{SCREEN_PAGE}"):
        generated[screen] = _SCREEN_OPENING
        game = game._replace(screen=screen)
    if game.screen and game.reference not in ("", game.screen):
        chapters[game.screen] = [game.reference]
    listed = [page for page in generated if page in (printable, game.screen, game.home)]
    if vault.is_rulebook:
        subfolders = {folder for page in pages for folder in folders_above(page)} - {game.name}
        for folder in sorted(subfolders):
            if not front_page_of(folder, source.paths) and f"{folder}.md" not in generated:
                generated[f"{folder}/index.md"] = navigation.folder_page(folder)
                listed.append(f"{folder}/index.md")
    return GamePlan(game, [*pages, *listed], generated, chapters)
