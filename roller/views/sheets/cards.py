"""A character's card on the GM's screen: a few values at a glance, and the rest folded."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

from roller.mechanics.inputs import Numeric
from roller.play.board import Board
from roller.play.character import Character
from roller.play.fields import Track, Worked
from roller.play.fight.proposals import proposal_text
from roller.play.moves import aim_at_only_target
from roller.play.private_fields import private_fields
from roller.play.records import Proposal
from roller.play.sections import card_fields, sections
from roller.play.wording import row_name, value_text
from roller.views.markup import Content, Html, button, fold, h
from roller.views.sheets.fields import gauge, maxima_of
from roller.views.sheets.move_result import answer_buttons
from roller.views.sheets.tiles import tile_chance


class Card(NamedTuple):
    """A character on the GM's screen. One that `is_guest` is on a player's device, and `waiting` are its proposals."""

    seat: str
    board: Board
    is_guest: bool
    waiting: Sequence[Proposal]


def card_html(card: Card, *, has_turn: bool) -> Html:
    board = card.board
    character = board.character
    name = character.name
    at_a_glance = card_fields(board.sheet, character)
    alerts = (h("strong", alert) for alert in board.alerts if alert not in board.private_alerts)
    summary = h("h3", name, dir="auto"), h("span.r-alerts", alerts, (_glance(character, each) for each in at_a_glance))
    remove = button(
        "Remove this card",
        action="remove-card",
        style="r-quiet",
        data_id=card.seat,
        data_name=name,
        aria_label=f"Remove {name}",
    )
    return h(
        "div.r-gm-card",
        fold(summary, h("div.r-card-rest", _rest(board, at_a_glance)), remove),
        (_waiting(card, each) for each in card.waiting),
        data_key=card.seat,
        data_guest=card.is_guest,
        aria_current="true" if has_turn else None,
    )


def _glance(character: Character, name: str) -> Html:
    """Draw one value with its label. A list is the names of its rows."""
    if name in character.lists:
        return h("span", character.lists[name].title, " ", h("b", ", ".join(map(row_name, character.rows(name)))))
    spec = character.find(name)
    if not spec:  # a condition, which is among the alerts while it holds
        return Html("")
    bar = gauge(character, name) if isinstance(spec, Track) else None
    return h("span", spec.label, " ", h("b", value_text(character, name)), bar)


def _waiting(card: Card, proposal: Proposal) -> Html:
    """Draw a change that is not answered yet. A character that is stored on this device can be answered for here."""
    text = proposal_text(card.board.character, proposal)
    words = h("p", h("small", "Not accepted yet: ", h("bdi", proposal["what"])), " ", h("b", text, dir="auto"))
    return h("div.r-proposal", words, None if card.is_guest else answer_buttons(proposal), data_key=proposal["id"])


def _rest(board: Board, shown: Collection[str]) -> Content:
    """Draw a character's other numbers, and the chance of each roll. A private field's value never gets here."""
    character = board.character
    private = private_fields(board.sheet)
    hidden = {*shown, *maxima_of(character.singles.values())}
    numbers = [
        _line(spec.label, value_text(character, path))
        for section in sections(board)
        for path in section.paths_without_tile
        if isinstance(spec := character.singles.get(path), Numeric | Worked)
        and not (path in hidden or path.lower() in private or (section.group and section.group.scene))
    ]
    parts = [h("div", numbers)] if numbers else []
    for panel in board.panels:
        public = (tile for tile in panel.tiles if tile.key not in board.private_moves)
        tiles = (tile for tile in (aim_at_only_target(board, each) for each in public) if tile.odds)
        if lines := [_line(tile.label, tile.detail, tile_chance(tile)) for tile in tiles]:
            parts.append(h("div", h("p.r-card-part", panel.title), lines))
    return parts


def _line(label: str, value: str, odds: str = "") -> Html:
    return h("div.r-card-line", h("bdi", label), " ", h("b", value), " ", h("span", odds))
