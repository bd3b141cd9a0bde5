import json
from collections import Counter
from fractions import Fraction
from itertools import product

import pytest

import roller
from benchmarks.hosting import PROJECT
from roller.book.book import Book
from roller.book.pages.sentences import compile_block
from roller.book.privacy.audience import PLAYERS
from roller.book.privacy.filter import PrivacyFilter
from roller.book.source_files import SourceFiles
from roller.declared.rule.calculator import read_calculator
from roller.declared.sheet import read_sheet
from roller.declared.yaml.reader import read_block
from roller.games import built_in_games
from roller.mechanics.faces import FaceSource
from roller.mechanics.tabletop import Tabletop
from roller.play.catalogue import GameRules, RuleResolver

GAMES = built_in_games()


def cases(name):
    return json.loads((PROJECT / "tests/cases" / f"{name}.json").read_text("utf-8"))


def book_of(files, audience=PLAYERS):
    """A rulebook of these pages, by path."""
    return Book(PrivacyFilter(SourceFiles("docs", files), audience).vault())


def page_of(text):
    return book_of({"page.md": text}).vault.page("page.md")


def blocks_of(text):
    book = book_of({"page.md": text})
    return book.blocks(book.vault.page("page.md"))


def compiled(block):
    """A block as the build compiles it, in which each link leads to its own target."""
    written = read_block(block)
    if not isinstance(written, dict):
        return written
    return compile_block(written, is_sheet="sheet" in written, address_of=lambda link: link.text)


def sheet_for(game, written):
    return read_sheet(written, game, RuleResolver(GAMES, GameRules(game.slug, game.mechanics)))


def calculator(block):
    return read_calculator(compiled(block), GAMES.mechanic, {})


def rule(block):
    return calculator(block).mechanic


def refusal(function, *arguments, **options):
    with pytest.raises(roller.RollerError) as caught:
        function(*arguments, **options)
    return caught.value


def edit(path, old, new):
    text = path.read_text("utf-8")
    assert old in text
    path.write_text(text.replace(old, new, 1), "utf-8")


class _OutOfFacesError(Exception):
    pass


class _Scripted(FaceSource):
    def draw(self, die, number, reason):
        if len(self.unused) < number:
            raise _OutOfFacesError(die, number)
        return super().draw(die, number, reason)


def brute_force(mechanic, values, least=Fraction(1, 10**7), start=(), table=Tabletop):
    """Rolls every sequence of faces. Gives the chance of each result and label, and of what is too rare to follow."""
    chances, left, pending = Counter(), Fraction(0), [(start, Fraction(1))]
    while pending:
        faces, chance = pending.pop()
        try:
            roll = mechanic.roll(values, table(_Scripted(faces)))
            chances.update(dict.fromkeys([(roll.outcome, roll.value), *roll.also], chance))
        except _OutOfFacesError as need:
            die, number = need.args
            if chance < least:
                left += chance
            else:
                each = chance / len(die.faces) ** number
                pending += [((*faces, *more), each) for more in product(die.faces, repeat=number)]
    return chances, left


def chances_of(odds):
    """By outcome and value, and by label."""
    return {(name, v): Fraction(w, odds.ways) for name, row in odds.table.items() for v, w in row.items()} | odds.also


def assert_matches_brute_force(mechanic, inputs=None, **limits):
    """Exactly, unless the rule can go on for ever. Then each chance lies within what was not followed."""
    values = mechanic.read(inputs or {})
    odds = mechanic.odds(values)
    exact = chances_of(odds)
    counted, left = brute_force(mechanic, values, **limits)
    assert left < Fraction(1, 20)
    for result in {*exact, *counted}:
        assert -odds.unresolved <= exact.get(result, 0) - counted[result] <= left, result
