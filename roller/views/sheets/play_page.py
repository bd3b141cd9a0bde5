"""The frame of a play page: who is playing, the sheet, the latest result, and the log beside them."""

import json
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from types import MappingProxyType
from typing import NamedTuple

from roller.dice.budget import Budget
from roller.mechanics.inputs import Rulings, Values
from roller.play.board import Board, Sheet
from roller.play.board_setup import open_board
from roller.play.character import Character
from roller.play.sections import tracks
from roller.play.wording import value_text
from roller.views.calculators.calculator import result_slot, state_slot
from roller.views.form import error_slot, faces_field, text_box
from roller.views.markup import Content, Html, button, fold, h, join, live_element
from roller.views.sheets.backup import backup_html
from roller.views.sheets.discord import discord_html
from roller.views.sheets.fields import gauge
from roller.views.sheets.log import log_html
from roller.views.sheets.sheet import body_html


class PageLinks(NamedTuple):
    """The page's links. `rules` maps a rule's name to its URL, and "" to a page whose anchors are rules' names."""

    rules: Mapping[str, str] = MappingProxyType({})
    pages: Mapping[str, str] = MappingProxyType({})  # by label
    play: str = ""


def play_html(sheet: Sheet, rulings: Rulings, links: PageLinks) -> Html:
    log = h("h2.r-title", "Roll log", id="roll-log"), log_html(sheet.game.slug)
    side = h("div.r-play-log", log, device_folds(), data_search_exclude="true")
    return h("div.r-play", sheet_html(sheet, rulings, links), side)


def device_folds() -> Html:
    return join(
        fold("Post rolls to Discord", discord_html()),
        fold("Your data: export and import", backup_html(), id="your-data"),
    )


def preview_html(sheet: Sheet, rulings: Rulings, source: str) -> Html:
    """A sheet that stores nothing. Its requests go to the operation "preview", with this `source`."""
    return sheet_html(sheet, rulings, PageLinks(), data_preview=source)


def sheet_html(sheet: Sheet, rulings: Rulings, links: PageLinks, **attributes: object) -> Html:
    """The sheet as it is built, showing the sample character."""
    sample = sheet.character("sample", sheet.sample)
    with Budget():
        board = open_board(sheet, sample, {}, rulings)
        parts = sheet_parts(board, [], (), links.rules, {})
    has_gm_link = any(spec.challenge for spec, _ in board.settings.values())
    actions = (
        button("Copy character link", action="share-character"),
        button("Copy GM link", action="share-challenge") if has_gm_link else None,
        button("Delete character", action="delete"),
    )
    rolled = button("Roll a character", action="roll-character", style="r-quiet")
    return live_element(
        "roller-sheet",
        toolbar(
            links,
            button("New character", action="new", style="r-quiet"),
            rolled if sheet.can_roll_a_character else None,
        ),
        h("div.r-offer", hidden=True, tabindex=-1),
        h("div", data_part="orphans"),
        h(
            "div.r-paper",
            h("div.r-who", parts["who"], data_part="who"),
            h("div.r-board", parts["board"], data_part="board"),
            h("div.r-options.r-sheet-foot", actions),
        ),
        h(
            "div.r-dock",
            h("roller-table", game=sheet.game.slug, brief=True),
            h("div", data_part="proposals", aria_live="polite"),
            result_and_dice(),
        ),
        id="play",
        game=sheet.game.slug,
        data_rules=json.dumps(dict(links.rules)),
        data_books=books_json(sheet),
        **attributes,
    )


def result_and_dice(*, takes_dice: bool = True) -> Html:
    """The foot of a page: the latest result, which can be closed, and the box for real dice."""
    close = button("×", action="close", style="r-quiet.r-close", aria_label="Close the result")
    how = "Type the numbers on your dice, then tap the move that you rolled them for."
    return join(
        state_slot(),
        close,
        result_slot(),
        faces_field("play", "Type the numbers", how) if takes_dice else None,
    )


def books_json(sheet: Sheet) -> str | None:
    """The book entries that each list offers, and the labels of its fields, as JSON.

    Only the pages that show the sheet carry it.
    """
    books = {
        group.key: {"entries": group.book, "labels": {name: spec.label for name, spec in group.fields.items()}}
        for group in sheet.groups
        if group.book
    }
    return json.dumps(books, ensure_ascii=False, separators=(",", ":")) if books else None


def toolbar(links: PageLinks, *buttons: Content) -> Html:
    return h("div.r-toolbar", buttons, (h("a.r-quiet", label, href=url) for label, url in links.pages.items()))


def sheet_parts(
    board: Board,
    stored: Sequence[tuple[str, str]],
    editing: Collection[str],
    rules: Mapping[str, str],
    leftovers: Values,
) -> dict[str, str]:
    """The HTML of each part of a sheet. `stored` has each character's id and name, and is empty for the sample."""
    return {"who": _name_bar(board, stored), "board": body_html(board, editing, rules, leftovers)}


def no_character_parts() -> dict[str, str]:
    choices = button("Make a character", action="new"), button("Try the sample", action="sample")
    message = h("p.r-question", "You have no character for this game.")
    return {"who": "", "board": h("div.r-nobody", message, h("div.r-options", choices))}


def _alerts_and_tracks(board: Board) -> Html:
    character = board.character
    gauges = (
        h("span", character.spec(path).label, " ", h("b", value_text(character, path)), gauge(character, path))
        for path in tracks(character)
    )
    return h("p.r-alerts", (h("strong", alert) for alert in board.alerts), gauges)


def orphans_html(orphans: Sequence[tuple[str, str, str]], *, folded: bool) -> Html:
    """Offer characters of a game that the site lacks, such as one whose folder was renamed: an id, name and game."""
    offers = join(
        h(
            "div.r-offer",
            h("p", h("bdi", name), " was made for “", game, "”, which this site does not have, and fits this sheet."),
            button(f"Open a copy of {name} here", action="adopt", data_id=identity),
        )
        for identity, name, game in orphans
    )
    return fold("Characters from another game", offers) if folded and orphans else offers


def offer_html(arriving: Character, existing: Character | None, game: str) -> Html:
    """The question that a character link opens with. `game` is the one that it was made for."""
    question, choices = f"This link carries {arriving.name}.", {"keep": "Add to my characters"}
    if game != arriving.game:
        question += f" This site has no “{game}”, so the character would use this game's sheet."
    elif existing:
        known_as = "" if existing.name == arriving.name else f" as {existing.name}"
        question = f"This link carries {arriving.name}, and you already have this character{known_as}."
        choices = {"keep": "Keep both", "replace": "Replace mine"}
    buttons = [
        button(label, action=f"offer-{choice}") for choice, label in (choices | {"decline": "No thanks"}).items()
    ]
    return join(h("p.r-question", question), h("div.r-options", buttons))


def _name_bar(board: Board, stored: Sequence[tuple[str, str]]) -> Html:
    character = board.character
    seen: Counter[str] = Counter()
    options = []
    for identity, name in stored or [("", character.name)]:
        seen[name] += 1
        label = f"{name} ({seen[name]})" if seen[name] > 1 else name
        options.append(h("option", label, value=identity, selected=identity in (character.id, "")))
    box = text_box("sheet:name", "name", value=character["name"], aria_label="Name", placeholder="Name", dir="auto")
    return join(
        h("div.r-field.r-name", box, error_slot("sheet:name")),
        None if stored else h("em.r-sample", "Sample"),
        h("span.r-switch", h("select", options, name="character", aria_label="Character")),
        _alerts_and_tracks(board),
    )
