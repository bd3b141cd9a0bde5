"""One game's pages, compiled into its rules, its sheet and what its card says."""

from collections.abc import Callable, Mapping, Sequence
from functools import cache, cached_property
from types import MappingProxyType
from typing import NamedTuple

from roller.book.diagnostics import MistakeError
from roller.book.entries.index import EntryIndex
from roller.book.layout import front_page_of
from roller.book.pages.blocks import Block
from roller.book.pages.page import Page
from roller.book.pages.titles import title_from_name
from roller.book.sheet_sources import IndexedBook, PublicSheetBook
from roller.declared.games import WrittenGame, WrittenRules, game_of, sheet_of
from roller.declared.names import UniqueNames
from roller.declared.rule.calculator import Calculator, read_calculator
from roller.declared.rule.house_rule import rule_name
from roller.declared.yaml.indentation import check_indentation
from roller.games import built_in_games
from roller.mechanics.game import Game
from roller.mechanics.mechanic import Mechanic
from roller.play.board import Sheet
from roller.play.catalogue import Catalogue, RuleResolver


class GameFolder(NamedTuple):
    """How a game looks on a card, and which page holds what. A page is a path, or "" where the game has none.

    The title, pitch, colour and emblem are a host's own text, so whatever shows them has to escape or check them.
    """

    slug: str
    name: str  # the folder's own, which may have spaces and capitals
    title: str
    pitch: str = ""
    colour: str = ""
    emblem: str = ""
    home: str = ""
    rules: str = ""
    play: str = ""
    reference: str = ""  # what the GM's screen ends with
    screen: str = ""  # the GM's
    rule_pages: Mapping[str, str] = MappingProxyType({})
    facts: Sequence[str] = ()  # the names of the front matter that each page shows
    taps_dice: bool = True  # in plain sentences


class GameSource:
    """A host's game, as the pages at `paths` write it in their `blocks`. `games` gives all of the site's.

    A mistake is raised only when the part that has it is asked for. In the GM's edition, `for_players` is the same game
    as the players have it, if they do.
    """

    def __init__(
        self,
        slug: str,
        name: str,
        paths: Sequence[str],
        blocks: Callable[[], list[Block]],
        games: Callable[[], Catalogue],
        entries: EntryIndex,
        for_players: "GameSource | None" = None,
    ) -> None:
        self.slug = slug
        self.name = name
        self.paths = paths
        self.blocks = cache(blocks)
        self.sheet = cache(self._sheet)
        self.calculator = cache(self._calculator)
        self._games = games
        self._entries = entries
        self._for_players = for_players

    @property
    def games(self) -> Catalogue:
        return self._games()

    @property
    def built_in_game(self) -> Game | None:
        """The game in Python whose folder this is."""
        return built_in_games().game(self.slug) if self.slug and self.slug in built_in_games().slugs else None

    @cached_property
    def front_page(self) -> Page | None:
        path = front_page_of(self.name, self.paths)
        return self._entries.vault.page(path) if path else None

    @cached_property
    def title(self) -> str:
        if self.built_in_game:
            return self.built_in_game.title
        return (self.front_page and self.front_page.title_for_its_folder) or title_from_name(self.name)

    @property
    def pitch(self) -> str:
        description = self.front_page.front.text("description") if self.front_page else ""
        return description or (self.built_in_game.pitch if self.built_in_game else "")

    @cached_property
    def rule_blocks(self) -> dict[str, Block]:
        """The game's rule blocks, by name.

        Rules that only share a title are numbered, since titles need not be unique.
        """
        blocks: dict[str, Block] = {}
        ours = self.built_in_game.mechanics if self.built_in_game else {}
        names = UniqueNames(ours)
        for block in (block for block in self.blocks() if block.kind == "rule"):
            with block.located():
                check_indentation(block.written)
                name = rule_name(block.written)
            if (other := blocks.get(name)) and (block.setting("name") or other.setting("name")):
                raise _duplicate_error(
                    block, f'The name "{name}" is used twice in this game', other, "Give one another name."
                )
            if name in ours and block.setting("name"):
                message = f'{self.title} already has a rule named "{name}". Give this one another name.'
                raise MistakeError(block.file, _name_line(block), message)
            blocks[names.unique(name)] = block
        return blocks

    @cached_property
    def rules(self) -> WrittenRules:
        written = {name: block.settings for name, block in self.rule_blocks.items()}
        return WrittenRules(self.slug, written, self.games, lambda name: self.rule_blocks[name].located())

    def _calculator(self, name: str) -> Calculator:
        """A rule that has been tried across its inputs, with its examples replayed."""
        rule, block = self.rules.rule(name), self.rule_blocks[name]
        with block.located():
            return read_calculator(block.written, self.rules.resolver().find, {}, rule)

    def game(self) -> Game:
        """Compile the game, checking that each ruling has the same range and default in every rule."""
        rulings = dict(self.built_in_game.rulings) if self.built_in_game else {}
        for name, block in self.rule_blocks.items():
            for key, spec in self.calculator(name).mechanic.inputs.items():
                first = rulings.setdefault(key, spec) if spec.ruling and not spec.ruling_of else spec
                if (first.describe_valid_values(), first.default) != (spec.describe_valid_values(), spec.default):
                    cause = (
                        f"The ruling {key} has another range or default elsewhere in this game, and can have only one."
                    )
                    raise MistakeError(block.file, _name_line(block), f"{cause} Make them alike, or rename one.")
        return game_of(self.title, self.rules, self.pitch)

    @cached_property
    def sheet_block(self) -> Block | None:
        sheets = [block for block in self.blocks() if block.kind == "sheet"]
        if len(sheets) > 1:
            fix = "Join the two, or move one to a folder of its own."
            raise _duplicate_error(sheets[1], "A game has one sheet, and this has two", sheets[0], fix)
        return sheets[0] if sheets else None

    @cached_property
    def sheet_book(self) -> IndexedBook:
        here = self.sheet_block.path if self.sheet_block else ""
        if self._for_players and self._for_players.sheet_block:
            return PublicSheetBook(self._entries, here, self._for_players.sheet_book)
        return IndexedBook(self._entries, here, draft=not self.slug)

    @cached_property
    def _sheet_resolver(self) -> RuleResolver:
        return self.rules.resolver()

    def _sheet(self) -> Sheet | None:
        if not (block := self.sheet_block):
            return sheet_of(self.slug, None, self._sheet_resolver)
        with block.located():
            return sheet_of(self.slug, block.written, self._sheet_resolver, self.sheet_book)

    def rules_used(self) -> list[Mechanic]:
        """The rules that its sheet's moves and its rules' steps name."""
        self.sheet()
        in_steps = (rule for name in self.rule_blocks for rule in self.rules.rules_used_by(name))
        return [*self._sheet_resolver.found, *in_steps]

    def written(self) -> WrittenGame:
        """Its blocks, from which the browser builds the same game."""
        sheet = self.sheet_block and self.sheet_block.written
        written: WrittenGame = {"title": self.title, "rules": dict(self.rules.written), "sheet": sheet}
        if sheet and self.sheet():
            written["tables"] = self.sheet_book.written
        return written

    def folder(self) -> GameFolder:
        """Describe the game's card, and find which of its pages plays which role."""

        def page(name: str) -> str:
            return next((each for each in self.paths if each.lower() == f"{self.name.lower()}/{name}.md"), "")

        def showing(*parts: str) -> str:
            own = (block for block in self.blocks() if block.setting("of") in (None, self.slug))
            return next((block.path for block in own if block.setting("show") in parts), "")

        rule_pages = {name: block.path for name, block in self.rule_blocks.items()}
        rules = page("rules") or next(iter(rule_pages.values()), "")
        play = self.sheet_block.path if self.sheet_block else showing("sheet", "play")
        folder = GameFolder(
            self.slug,
            self.name,
            self.title,
            self.pitch,
            rules=rules,
            play=play,
            reference=page("reference") or (rules if rules != play else ""),
            screen=showing("screen"),
            rule_pages=rule_pages,
        )
        if not self.front_page:
            return folder
        front = self.front_page.front
        return folder._replace(
            home=self.front_page.path,
            colour=front.text("colour", "color"),
            emblem=front.text("emblem"),
            facts=front.words("facts"),
            taps_dice=front.flag("tap_dice") is not False,
        )


def _duplicate_error(block: Block, cause: str, other: Block, fix: str) -> MistakeError:
    there = f"line {_name_line(other)}"
    if other.file != block.file:
        there = f"{other.file}, {there}"
    return MistakeError(block.file, _name_line(block), f"{cause}: here and at {there}. {fix}")


def _name_line(block: Block) -> int:
    """The line that names a block, for error messages."""
    return block.line + getattr(block.setting("name") or block.setting("sheet") or block.setting("title"), "line", 1)
