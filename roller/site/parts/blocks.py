"""What a `roller` block becomes: a calculator, one of a game's tables, or a part of the site named by `show`."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from roller.book.book import games_with_cards
from roller.book.diagnostics import Cause
from roller.book.entries.list_block import is_list_block
from roller.book.layout import HOUSE_RULES
from roller.book.pages.blocks import Block
from roller.declared.names import rule_anchor
from roller.declared.rule.calculator import read_calculator
from roller.declared.rule.house_rule import HouseRule
from roller.declared.yaml.nodes import Text, mistake, settings_of, text_of
from roller.errors import RollerError, unknown_name_error
from roller.mechanics.game import Game
from roller.mechanics.mechanic import Mechanic
from roller.site.page import PageContext
from roller.site.parts.games import cards_part, comparison_part, credits_markdown, first_check
from roller.site.parts.lists import list_block_html
from roller.site.parts.play import play_part, screen_part, sheet_part
from roller.site.parts.starting_points import starting_points
from roller.views.calculators.before_after_card import BEFORE_AND_AFTER, before_after_block
from roller.views.calculators.calculator import block_html
from roller.views.calculators.dice_page import dice_page_html
from roller.views.form import as_typed
from roller.views.markup import Html, button, fold, h, row, table
from roller.views.sheets.backup import backup_html
from roller.views.sheets.discord import discord_html
from roller.views.sheets.log import log_html
from roller.views.wording import input_rows
from roller.views.workbench.form import workbench_html


def block_content(block: Block, page: PageContext, id_prefix: str = "") -> Html | str:
    """What a block turns into: HTML, or else Markdown that is still to be drawn."""
    with block.located():
        if is_list_block(block):
            return list_block_html(block, page)
        if block.kind == "part":
            if (name := text_of(block.setting("show"), "show")) not in _PARTS:
                raise unknown_name_error("part", name, [*_PARTS, "list"])
            settings = settings_of(block.written, "A block", ("show", "of"), "show: log")
            return _PARTS[name](page, settings.get("of", Text("", settings["show"].line)))
        if block.kind == "sheet":
            return _own_sheet(page)
        named, rulings = block.setting("mechanic"), page.settings.rulings
        if named is not None and page.is_hidden(str(named)):
            return ""
        if calculator := page.book.calculator(block):
            calculator = calculator._replace(values=calculator.mechanic.read({}, rulings))
        else:
            calculator = read_calculator(block.written, page.resolver().find, rulings)
        mechanic = calculator.mechanic
        if isinstance(mechanic, HouseRule) and named is None:
            for note in mechanic.notes:
                page.warn(Cause.RULE, block.line + 1, note)
        identity = page.unique(id_prefix + (mechanic.id if named else rule_anchor(mechanic.title)))
        return block_html(identity, calculator, printed=page.printed)


def _published(page: PageContext) -> list[Game]:
    """The games that have pages here, or in a site where none has, all that can be used."""
    slugs = games_with_cards(page.folders) or page.settings.published
    return [page.settings.games.game(each) for each in slugs if each != HOUSE_RULES]


def _with_card_games_only(page: PageContext) -> PageContext:
    return replace(page, folders=games_with_cards(page.folders))


def _table(page: PageContext, subject: Any) -> str:
    """One of a built-in game's tables, as Markdown."""
    tables = {f"{game.slug}.{name}": rows for game in page.settings.games.games() for name, rows in game.tables.items()}
    if text_of(subject, "of") not in tables:
        raise unknown_name_error("table", subject, tables)
    heading, *rows = tables[subject]
    return "\n".join(f"| {' | '.join(cells)} |" for cells in (heading, ["---"] * len(heading), *rows))


def _own_sheet(page: PageContext) -> Html | str:
    """The play page for a `sheet` block, which its game has compiled already."""
    if not page.game:
        raise RollerError("A sheet belongs to a game. Move this page into the game's folder, such as docs/my-game/.")
    return "" if page.printed else play_part(page, page.game.slug)


def _game_part(part: Callable[[PageContext, str], Html]) -> Callable[[PageContext, Any], Html | str]:
    """Wrap a part that is drawn for one game, named by `of`. In a game's folder, `of` can be left out."""

    def drawn(page: PageContext, subject: Any) -> Html | str:
        game = text_of(subject, "of") if subject or not page.game else page.game.slug
        return "" if page.printed or game in page.settings.hidden else part(page, game)

    return drawn


def _dice(_: PageContext, subject: Any) -> Html:
    try:
        return dice_page_html(str(text_of(subject, "of")))
    except RollerError as error:
        raise mistake(subject, str(error)) from None


def _before_and_after(page: PageContext, subject: Any) -> Html | str:
    names = subject.split(",") if isinstance(subject, str) else subject
    if any(page.is_hidden(str(name)) for name in names):
        return ""
    return before_after_block(page.unique(BEFORE_AND_AFTER), subject, page.resolver().find, page.settings.rulings)


def _mechanics(page: PageContext, _: Any) -> Html:
    """A reference list of every published rule, with its inputs and outcomes."""

    def inputs(mechanic: Mechanic) -> Html:
        rows = (row(h("code", f"{name}={default}"), about) for name, default, about in input_rows(mechanic))
        gives = f"Outcomes: {', '.join(mechanic.outcomes) or 'none'}. Value: {mechanic.value or 'none'}."
        details = h("p", gives), table(["Input and default", "Meaning"], rows, f"Inputs of {mechanic.id}")
        return fold(h("code", mechanic.id), details)

    return h("div", (inputs(mechanic) for game in _published(page) for mechanic in game.mechanics.values()))


def _rulings(page: PageContext, _: Any) -> Html | str:
    """A table of every published game's rulings, with our defaults."""
    rows = [
        row(
            h("code", f"{game.slug}.{name}"),
            h("code", as_typed(spec.default)),
            f"{spec.label}: {spec.describe_valid_values()}",
        )
        for game in _published(page)
        for name, spec in game.rulings.items()
    ]
    return table(["Ruling", "Our default", "Meaning"], rows, "The rulings") if rows else ""


_PARTS: dict[str, Callable[[PageContext, Any], Html | str]] = {
    "table": _table,
    "sheet": _game_part(sheet_part),
    "play": _game_part(play_part),
    "screen": _game_part(screen_part),
    "log": lambda page, _: log_html(),
    "backup": lambda page, _: backup_html(),
    "discord": lambda page, _: discord_html(),
    BEFORE_AND_AFTER: _before_and_after,
    "dice-charts": _dice,
    "first-check": lambda page, _: first_check(_published(page), page),
    "games": lambda page, _: cards_part(_with_card_games_only(page)),
    "comparison": lambda page, _: comparison_part(_with_card_games_only(page)),
    "credits": lambda page, _: credits_markdown(page),
    "mechanics": _mechanics,
    "rulings": _rulings,
    "workbench": lambda page, subject: workbench_html(
        text_of(subject, "of"), page.settings.games, page.settings.rulings, starting_points(page)
    ),
    "print-button": lambda page, _: h("p.r-print", button("Print", action="print")),
}
