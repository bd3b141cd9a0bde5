"""The compile step: a vault's pages, games, tables, entries and links as one value."""

from collections.abc import Mapping
from dataclasses import replace
from functools import cache, cached_property, partial
from unicodedata import normalize

from roller.book.entries.index import EntryIndex
from roller.book.games import GameFolder, GameSource
from roller.book.layout import HOUSE_RULES, top_folder
from roller.book.linking.index import Link, LinkIndex
from roller.book.pages.blocks import Block, CompiledBlock, check_fences
from roller.book.pages.page import Page
from roller.book.vault import Vault
from roller.declared.games import WrittenGame
from roller.declared.names import UniqueNames, slug
from roller.declared.rule.calculator import Calculator
from roller.errors import RollerError
from roller.games import built_in_games
from roller.mechanics.game import Game
from roller.mechanics.sentence import sentences_in
from roller.play.catalogue import Catalogue, GameListing, GameRules


class _BookIndex(LinkIndex):
    """An index in which a subfolder's generated list takes no link away from a host's own page of that name."""

    def follow(self, target: str, here: str, *, is_wiki: bool = False, redirects: int = 0) -> Link:
        link = super().follow(target, here, is_wiki=is_wiki, redirects=redirects)
        if link.path in self.vault.generated and link.path.count("/") > 1 and link.path != here:
            own = self._own_files.follow(target, here, is_wiki=is_wiki, redirects=redirects)
            return own if own.has_file else link
        return link

    @cached_property
    def _own_files(self) -> LinkIndex:
        return LinkIndex(replace(self.vault, generated={}), lambda _: "")


class Book:
    """A vault's pages, games, tables, entries and links, compiled.

    Each part is compiled when it is first wanted, so the API pays only for what it asks, and a mistake elsewhere does
    not stop it. The GM's book is also given the one `for_players`, whose tables its public sheets roll.
    """

    def __init__(self, vault: Vault, for_players: "Book | None" = None) -> None:
        self.vault = vault
        self._for_players = for_players
        self.index = _BookIndex(vault, lambda path: self._slugs.get(top_folder(path), ""))
        self.entries = EntryIndex(self.index)
        self.blocks = cache(self._checked_blocks)

    def _checked_blocks(self, page: Page) -> list[Block]:
        """A page's `roller` blocks. Raises a mistake that would leave one unread."""
        if any(fence in page.text.body.text for fence in ("```", "~~~", "roller")):
            check_fences(page.outline, page.file, reject_yaml_fences=self.vault.is_native(page.path))
        return [CompiledBlock(block, partial(self.index.address_of, page.path)) for block in page.blocks]

    @cached_property
    def _slugs(self) -> dict[str, str]:
        """Each game's slug, by its folder. Of two folders with one slug, the one that is spelled so keeps it."""
        unique = UniqueNames(built_in_games().slugs)
        folders = {*self.vault.games, *self.vault.files.hidden_games}
        in_order = sorted(folders, key=lambda name: (normalize("NFD", slug(name)), slug(name) != name, name))
        return {name: name if name in built_in_games().slugs else unique.unique(slug(name)) for name in in_order}

    @cached_property
    def sources(self) -> dict[str, GameSource]:
        """The games that have a folder, by slug. One that the settings hide has rules, but no pages."""
        sources = {}
        for name, game in self._slugs.items():
            paths = self.vault.games.get(name, [])
            blocks = partial(self._blocks_in, paths) if paths else partial(self._hidden_blocks, name)
            public = self._for_players.sources.get(game) if self._for_players else None
            sources[game] = GameSource(game, name, paths, blocks, lambda: self.games, self.entries, public)
        return sources

    def _blocks_in(self, paths: list[str]) -> list[Block]:
        pages = map(self.vault.page, filter(self.vault.files.may_have_blocks, paths))
        blocks = [block for page in pages for block in self.blocks(page)]
        # Rules of one title are numbered in this order, and a public one must have the same name in every edition.
        return sorted(blocks, key=lambda block: not self.vault.is_public(block.path, range(block.line, block.line + 1)))

    def _hidden_blocks(self, folder: str) -> list[Block]:
        return [CompiledBlock(block, lambda _: "") for block in self.vault.files.read_hidden_blocks(folder)]

    @cached_property
    def games(self) -> Catalogue:
        """The built-in games and the vault's own, with the house rules last."""
        listings = dict(built_in_games().listings)
        for game in sorted(self.sources, key=lambda game: game == HOUSE_RULES):
            listings[game] = _listing(self.sources[game])
        return Catalogue(listings)

    def source_at(self, path: str) -> GameSource | None:
        """The game whose folder a page is in."""
        return self.sources.get(self._slugs.get(top_folder(path), ""))

    def page_as_game(self, page: Page, games: Catalogue) -> GameSource:
        """One page's rules as a game of their own, among these `games`."""
        return GameSource("", "", [page.path], lambda: self.blocks(page), lambda: games, self.entries)

    def calculator(self, block: Block) -> Calculator | None:
        """The rule that a game has made of this block, if one has."""
        if source := self.source_at(block.path):
            for name, own in source.rule_blocks.items():
                if own is block:
                    return source.calculator(name)
        return None

    def for_the_browser(self, slugs: list[str]) -> dict[str, WrittenGame]:
        """These games' blocks, and of any other game only the rules that they use."""
        games = {slug: self.sources[slug].written() for slug in slugs}
        pending = [rule for slug in slugs for rule in self.sources[slug].rules_used()]
        while pending:
            slug, _, name = pending.pop().id.partition(".")
            if slug in self.sources and name in (rules := self.sources[slug].rules).written:
                game = games.setdefault(slug, {"title": slug, "rules": {}, "sheet": None})
                if name not in game["rules"]:
                    game["rules"][name] = rules.written[name]
                    pending += rules.rules_used_by(name)
        for game in games.values():
            game["sentences"] = sentences_in([game["rules"], game["sheet"]])
        return {slug: game for slug, game in games.items() if game["rules"] or game["sheet"]}


def _listing(source: GameSource) -> GameListing:
    if source.paths:
        return GameListing(cache(source.game), source.sheet, lambda: source.rules.with_built_in())

    # Hiding a game is also the way to publish while it is still broken.
    def game() -> Game:
        try:
            return source.game()
        except RollerError:
            return source.built_in_game or Game(source.slug, source.slug)

    def rules() -> GameRules:
        try:
            return source.rules.with_built_in()
        except RollerError:
            return GameRules(source.slug, game().mechanics)

    return GameListing(cache(game), rules=rules)


def games_with_cards(folders: Mapping[str, GameFolder]) -> dict[str, GameFolder]:
    """All but the house rules, which have no card on the home page and no place in the comparison."""
    return {slug: game for slug, game in folders.items() if slug != HOUSE_RULES}
