"""What Python and the command line can be asked to roll: a named rule, dice notation, or something in a file."""

import os
import re
from collections.abc import Iterable, Mapping
from pathlib import Path

from roller.book.book import Book
from roller.book.diagnostics import MistakeError
from roller.book.games import GameSource
from roller.book.layout import PAGE_ENDINGS
from roller.book.pages.blocks import Block
from roller.book.pages.page import Page
from roller.book.privacy.audience import API_CALLER
from roller.book.privacy.filter import PrivacyFilter
from roller.book.source_files import FolderFiles
from roller.book.tables.grid import may_be_a_grid
from roller.declared.names import slug
from roller.declared.rule.house_rule import HouseRule, rule_name
from roller.errors import RollerError, unknown_name_error
from roller.games import built_in_games
from roller.mechanics.mechanic import Mechanic
from roller.play.catalogue import Catalogue

_FILE_TARGET = re.compile(rf"(.+?(?:{'|'.join(map(re.escape, PAGE_ENDINGS))}))(?:#(.*))?", re.IGNORECASE)


def local_games() -> Catalogue:
    """The built-in games, and those of the rulebook that the working directory is in, if any."""
    here = Path.cwd()
    root = next((folder for folder in (here, *here.parents) if (folder / "mkdocs.yml").is_file()), None)
    return read_games(root / "docs") if root else built_in_games()


def read_games(docs: Path) -> Catalogue:
    """The built-in games and the public ones of the rulebook in a `docs` folder."""
    return Book(PrivacyFilter(FolderFiles(docs)).vault()).games


def is_named(target: str) -> bool:
    """Whether this names a rule or a file, rather than being dice."""
    return bool(_FILE_TARGET.fullmatch(target.strip())) or built_in_games().is_name(target)


def find_target(target: object, checked: bool = False) -> Mechanic:
    """The mechanic that a rule's name, dice notation or `file.md#name` stands for.

    With `checked`, a rule in a file is also tried across its inputs, and gets the id that it has on the site. Both take
    longer than its odds.
    """
    target = os.fspath(target) if isinstance(target, os.PathLike) else target
    if isinstance(target, str) and (file := _FILE_TARGET.fullmatch(target.strip())):
        mechanic = _find_in_file(Path(file[1]), file[2] or "", checked)
    else:
        is_dice = isinstance(target, str) and not is_named(target) and not re.search(r"\.[^\W\d]", target)
        mechanic = (built_in_games() if is_dice else local_games()).target(target)  # dice need not wait for a book
    return mechanic.with_lengths_on_demand() if isinstance(mechanic, HouseRule) and not checked else mechanic


def _find_in_file(file: Path, name: str, checked: bool) -> Mechanic:
    """Read a rule or table from a file. Errors name the file as the caller wrote it."""
    try:
        text = file.read_bytes().decode().removeprefix("\ufeff")
    except OSError as error:
        raise RollerError(
            f"Cannot read {file}: {error.strerror}. Check the path, which starts here: {Path.cwd()}"
        ) from None
    except UnicodeDecodeError:
        raise RollerError(f"{file} is not UTF-8. Save it again with the encoding UTF-8.") from None
    absolute = file.resolve()
    folders = absolute.parts[-2::-1]  # the nearest first
    in_docs = "docs" in folders
    depth = folders.index("docs") if in_docs else 0
    path = "/".join(absolute.parts[-depth - 1 :])
    files = FolderFiles(absolute.parents[depth], already_read={path: text})
    book = Book(PrivacyFilter(files, API_CALLER).vault())
    try:
        page = book.vault.page(path)
        if checked or _needs_other_pages(book.blocks(page), name):
            source = _game_source(book, page, in_docs=in_docs)
        else:
            source = book.page_as_game(page, Catalogue({}))
        return _find_in_page(book, source, page, name, checked)
    except MistakeError as error:
        if error.file == book.vault.label(path):
            raise MistakeError(str(file), error.line or 1, error.reason) from None
        raise error from None
    except RollerError as error:
        if error.line:
            raise MistakeError(str(file), error.line, str(error)) from None
        raise RollerError(f"{file}: {error}") from None


def _needs_other_pages(blocks: Iterable[Block], name: str) -> bool:
    """Whether a step runs another rule, or the name has a number, which counts a whole game's rules of one title."""
    steps = (block.setting("steps") for block in blocks)
    runs_a_rule = any(isinstance(step, dict) for each in steps if isinstance(each, dict) for step in each.values())
    return runs_a_rule or slug(name)[-1].isdigit()


def _game_source(book: Book, page: Page, *, in_docs: bool) -> GameSource:
    """The game of a page's folder, which names its rules as the site does. With a mistake there, the page alone."""
    try:
        if in_docs and page.text.may_have_blocks and (source := book.source_at(page.path)) and source.rule_blocks:
            return source
    except MistakeError:
        pass
    return book.page_as_game(page, book.games if in_docs else built_in_games())


def _find_in_page(book: Book, source: GameSource, page: Page, name: str, checked: bool) -> Mechanic:
    """The rule with this name, or else the table. Without a name, the first that can be rolled."""
    path = page.path
    rules = {key: block for key, block in source.rule_blocks.items() if block.path == path}
    rule = _rule_named(rules, name)
    tables = []
    if not rule or (not name and _may_have_a_table_above(page, rules[rule].line)):
        tables = [table for table in book.index.tables(path) if table.mechanics or table.problem]
    if rule and not any(table.mechanics and table.grid.line < rules[rule].line for table in tables):
        return source.calculator(rule).mechanic if checked else source.rules.rule(rule)
    if not rules and not tables:
        raise RollerError("This file has no rule or table to roll. Add a roller block, or a table headed by its dice.")
    if name:
        tables = [table for table in tables if slug(name) in table.names]
        if not tables:
            table_names = (next(iter(table.names), "") for table in book.index.tables(path) if table.mechanics)
            raise unknown_name_error("rule or table", name, [*rules, *filter(None, table_names)])
    table = next((table for table in tables if table.mechanics), tables[0])
    if table.problem and not table.mechanics:
        raise table.problem
    named = table.names.get(slug(name)) if name else None
    return named or table.mechanics[0]


def _may_have_a_table_above(page: Page, line: int) -> bool:
    return any(node.line < line and may_be_a_grid(node) for node in page.outline.walk())


def _rule_named(rules: Mapping[str, Block], name: str) -> str | None:
    """The key of the rule with this name, or of the first rule if the name is empty.

    Rules that share a title have numbered keys, so the name as written in the block is tried second.
    """
    if not name:
        return next(iter(rules), None)
    for key in rules:
        if slug(key) == slug(name):
            return key
    for key, block in rules.items():
        if slug(rule_name(block.written)) == slug(name):
            return key
    return None
