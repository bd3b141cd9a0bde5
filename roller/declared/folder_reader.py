"""One folder of Markdown, read into its game, its sheet and what its card says."""

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property
from typing import NamedTuple

from roller.declared.calculator import read_calculator
from roller.declared.document import Entry, read_blocks
from roller.declared.folders import GameFolder, index_of, title_of
from roller.declared.front_matter import front_matter
from roller.declared.games import WrittenGame, game_of, sheet_of
from roller.declared.located import setting_in
from roller.declared.names import Namesakes
from roller.errors import RollerError
from roller.games import built_in
from roller.mechanics.game import Game
from roller.play.board import Sheet
from roller.play.catalogue import Catalogue


class Block(NamedTuple):
    page: str
    entry: Entry

    def says(self, setting: str) -> object:
        return setting_in(self.entry.written, setting)


class FolderReader:
    """`root` is the name of the docs folder, with which a mistake's file starts."""

    def __init__(
        self,
        slug: str,
        name: str,
        pages: Sequence[str],
        with_blocks: Sequence[str],
        read: Callable[[str], str],
        root: str,
    ) -> None:
        self.slug = slug
        self.name = name
        self.pages = pages
        self.with_blocks = with_blocks
        self.read = read
        self.root = root
        self.ours = built_in().game(slug) if slug in built_in().slugs else None
        self.index = index_of(name, pages)
        self.front = front_matter(read(self.index) if self.index else "")
        self.title = self.ours.title if self.ours else title_of(name, self.front)
        self.pitch = self.front.text("description") or (self.ours.pitch if self.ours else "")

    def game(self) -> Game:
        def rules() -> Iterator[tuple[str, object]]:
            for name, block in self.rules.items():
                with self._mistakes_in(block.page), block.entry.located():
                    read_calculator(block.entry.written, built_in(), {})
                yield name, block.entry.settings

        return game_of(self.slug, self.title, rules(), self.pitch)

    def sheet(self, games: Catalogue) -> Sheet | None:
        if not (block := self.sheet_block):
            return sheet_of(self.slug, None, games)
        with self._mistakes_in(block.page), block.entry.located():
            return sheet_of(self.slug, block.entry.written, games)

    def written(self) -> WrittenGame | None:
        """What the browser needs, which is nothing for a built-in game as it comes."""
        rules = {name: block.entry.settings for name, block in self.rules.items()}
        sheet = self.sheet_block and self.sheet_block.entry.written
        return {"title": self.title, "rules": rules, "sheet": sheet} if rules or sheet else None

    def folder(self) -> GameFolder:
        def page(name: str) -> str:
            return next((each for each in self.pages if each.lower() == f"{self.name.lower()}/{name}.md"), "")

        def showing(*parts: str) -> str:
            own = (block for block in self.blocks if block.says("of") in (None, self.slug))
            return next((block.page for block in own if block.says("show") in parts), "")

        rule_pages = {name: block.page for name, block in self.rules.items()}
        rules = page("rules") or next(iter(rule_pages.values()), "")
        play = self.sheet_block.page if self.sheet_block else showing("sheet", "play")
        return GameFolder(
            self.slug,
            self.name,
            self.title,
            self.pitch,
            colour=self.front.text("colour", "color"),
            emblem=self.front.text("emblem"),
            home=self.index,
            rules=rules,
            play=play,
            reference=page("reference") or (rules if rules != play else ""),
            screen=showing("screen"),
            rule_pages=rule_pages,
        )

    @cached_property
    def blocks(self) -> list[Block]:
        blocks = []
        for page in self.with_blocks:
            with self._mistakes_in(page):
                blocks += [Block(page, entry) for entry in read_blocks(self.read(page))]
        return blocks

    @cached_property
    def rules(self) -> dict[str, Block]:
        """By name. Rules that only share a title are numbered, since a title was never promised to be unique."""
        rules: dict[str, Block] = {}
        ours = self.ours.mechanics if self.ours else {}
        names = Namesakes(ours)
        for block in (block for block in self.blocks if block.entry.kind == "rule"):
            name = block.entry.name
            if (other := rules.get(name)) and (block.says("name") or other.says("name")):
                raise self._twice(
                    block, f'The name "{name}" is used twice in this game', other, "Give one another name."
                )
            if name in ours and block.says("name"):
                with self._mistakes_in(block.page):
                    message = f'{self.title} already has a rule named "{name}". Give this one another name.'
                    raise RollerError(message, line=_line(block))
            rules[names.unique(name)] = block
        return rules

    @cached_property
    def sheet_block(self) -> Block | None:
        sheets = [block for block in self.blocks if block.entry.kind == "sheet"]
        if len(sheets) > 1:
            fix = "Join the two, or move one to a folder of its own."
            raise self._twice(sheets[1], "A game has one sheet, and this folder has two", sheets[0], fix)
        return sheets[0] if sheets else None

    def _twice(self, block: Block, cause: str, other: Block, fix: str) -> RollerError:
        return RollerError(f"{self._place(block)}: {cause}: here and at {self._place(other)}. {fix}")

    def _place(self, block: Block) -> str:
        return f"{self.root}/{block.page}, line {_line(block)}"

    @contextmanager
    def _mistakes_in(self, page: str) -> Iterator[None]:
        try:
            yield
        except RollerError as error:
            if re.match(rf"{re.escape(self.root)}/.*?, line \d+: ", str(error)):
                raise  # it is in a rule that this page's sheet uses
            raise RollerError(f"{self.root}/{page}, line {error.line or 1}: {error}") from None


def _line(block: Block) -> int:
    return block.entry.line + getattr(block.says("name") or block.says("sheet") or block.says("title"), "line", 1)
