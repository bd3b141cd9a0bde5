"""The compile step: a vault's pages, games, tables and links as one value."""

from collections.abc import Mapping, Sequence
from functools import cache, cached_property
from unicodedata import normalize

from roller.book.blocks import Block
from roller.book.file_finder import FileFinder
from roller.book.games import GameFolder, GameSource
from roller.book.index import Index
from roller.book.page import Page
from roller.book.vault import HOUSE_RULES, Vault
from roller.declared.names import Namesakes, slug
from roller.declared.rule.calculator import Calculator
from roller.games import built_in
from roller.play.catalogue import Catalogue, GameListing


class Book:
    """Each part is compiled when it is first wanted, so the API pays only for what it asks, and minds no other slip."""

    def __init__(self, vault: Vault) -> None:
        self.vault, self.index = vault, Index(vault)
        self.blocks = cache(self._blocks)
        self.listings = dict(built_in().listings)

    @cached_property
    def sources(self) -> dict[str, GameSource]:
        """By slug. Of two folders whose names differ only in capitals or spaces, the plainer one keeps its name."""
        sources: dict[str, GameSource] = {}
        slugs, games = Namesakes(self.listings), Catalogue(self.listings)
        for name in sorted(self.vault.games, key=lambda name: (normalize("NFD", slug(name)), slug(name) != name, name)):
            free = name if name in self.listings and name not in sources else slugs.unique(slug(name))
            paths = [path for path in self.vault.games[name] if not self.vault.is_private(path)]
            sources[free] = source = self.source_of(free, name, paths, games)
            self.listings[free] = GameListing(cache(source.game), source.sheet, source.written_rule)
        if HOUSE_RULES in self.listings:
            self.listings[HOUSE_RULES] = self.listings.pop(HOUSE_RULES)
        return sources

    @property
    def games(self) -> Catalogue:
        """The built-in games and the vault's own."""
        return next((source.games for source in self.sources.values()), Catalogue(self.listings))

    def source_of(self, slug: str, name: str, paths: Sequence[str], games: Catalogue) -> GameSource:
        """These pages as one game."""
        pages = list(map(self.vault.page, paths))

        def blocks() -> list[Block]:
            written = (page for page in pages if len(pages) == 1 or self.vault.may_have_blocks(page.path))
            return [block for page in written for block in self.blocks(page)]

        return GameSource(slug, name, pages, blocks, games, self.index)

    def add_page(self, path: str, markdown: str) -> None:
        """One that the site makes, which links can then lead to."""
        self.vault.made[path] = markdown
        self.index.files = FileFinder(self.vault)

    def source_at(self, path: str) -> GameSource | None:
        return next((source for source in self.sources.values() if path.startswith(f"{source.name}/")), None)

    def _blocks(self, page: Page) -> list[Block]:
        """A label's link to something private is only its words."""
        return [
            Block(block.path, block.file, block.line, self.index.without_private_links(block.text, page.path))
            if ("](" in block.text or "[[" in block.text) and block.kind != "sheet"
            else block
            for block in page.blocks
        ]

    def calculator(self, block: Block) -> Calculator | None:
        """The rule that a game has made of this block, if one has."""
        if not (source := self.source_at(block.path)):
            return None
        return next((source.calculator(name) for name, own in source.rule_blocks.items() if own is block), None)


def on_the_shelf(folders: Mapping[str, GameFolder]) -> dict[str, GameFolder]:
    """House rules have all that a game has, but no card and no place in the comparison."""
    return {slug: game for slug, game in folders.items() if slug != HOUSE_RULES}
