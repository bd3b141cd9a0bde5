"""The operations that render play pages and GM's screens from the records that JavaScript sends."""

from collections.abc import Collection, Sequence
from functools import partial
from typing import Required, TypedDict

from roller.browser.play_changes import change, check_game
from roller.browser.requests import Operations, Site, browser_budget
from roller.play.board import Board, Sheet
from roller.play.board_setup import open_board
from roller.play.character import COPY_OF, Character
from roller.play.fight.party import as_targets, everyone, on_screen
from roller.play.fight.proposals import waiting_for
from roller.play.fight.turn_order import TurnOrder
from roller.play.records import CharacterRecord, Guest, Proposal, SceneRecord
from roller.play.state import PlayState, StateChanges, character_in_scene
from roller.views.form import as_typed
from roller.views.sheets.move_result import offers_html, proposals_html
from roller.views.sheets.play_page import no_character_parts, offer_html, orphans_html, sheet_parts
from roller.views.wording import settings_text


class RenderRequest(TypedDict, total=False):
    """A page to render. `characters` are all on the device, and `guests` is there if it is at a live table.

    `editing` has the sections and rows that are open, and `offers` the moves that may follow the last one. `proposals`
    are the changes that are on offer to any character.
    """

    game: Required[str]
    characters: Required[list[CharacterRecord]]
    guests: list[Guest]
    proposals: list[Proposal]
    scene: SceneRecord | None
    selected: str
    settings: dict[str, str]
    editing: list[str]
    offers: list[str]
    rules: dict[str, str]


class Difficulty(TypedDict):
    """The settings that are the GM's, as they stand, and the same in `words`."""

    values: dict[str, str]
    words: str


class WhoseTurn(TypedDict):
    key: str
    name: str
    round: int


class RenderReply(TypedDict, total=False):
    """The page's parts. `sample` is what to store to keep the sample that is on screen, and `migrated` to store now."""

    parts: dict[str, str]
    offers: str
    selected: str
    sample: StateChanges
    migrated: StateChanges
    difficulty: Difficulty
    turn: WhoseTurn
    errors: dict[str, str]


class OfferRequest(TypedDict):
    """A question about a link. `arriving` is what it carried, and `character` the stored one with the same id."""

    game: str
    arriving: CharacterRecord
    character: CharacterRecord | None


class OfferReply(TypedDict):
    html: str


def render_sheet(request: RenderRequest, site: Site) -> RenderReply:
    """Render a play page. It shows the sample until there is a character, and the sample is stored once it is used."""
    sheet, selected = site.games.sheet(request["game"]), request.get("selected", "")
    records = _characters_of_game(request)
    orphans = {"orphans": orphans_html(_orphans(sheet, request["characters"], site), folded=bool(records))}
    reply: RenderReply
    if records:
        record = next((each for each in records if each["id"] == selected), records[0])
        state = PlayState(sheet, record, request.get("scene"), [each for each in records if each is not record])
        reply = {"selected": record["id"], "migrated": state.changes_on_opening()}
    elif selected:  # the last one has been deleted
        return {"parts": no_character_parts() | orphans, "selected": selected}
    else:
        state = PlayState.of_sample(sheet, request.get("scene"))
        reply = {"sample": state.changed()}
    names = [(each["id"], str(each["fields"].get("name") or "").strip() or "Unnamed") for each in records]
    proposals = request.get("proposals", [])
    members = request["guests"] if "guests" in request else everyone([], records)
    load_party = partial(as_targets, sheet, members, state.scene, proposals)
    with browser_budget():
        board = open_board(sheet, state.character, request.get("settings", {}), site.rulings, load_party)
        parts = sheet_parts(board, names, request.get("editing", []), request.get("rules", {}), state.leftovers)
    offers = offers_html(board, request.get("offers", []))
    return reply | {
        "parts": parts | orphans | {"proposals": proposals_html(state.character, proposals)},
        "offers": offers,
        "errors": board.errors,
        "difficulty": _difficulty(board),
    }


def render_screen(request: RenderRequest, site: Site) -> RenderReply:
    """Render the GM's screen, with a card for each stored character and each live-table player."""
    # Only the GM pays for these imports.
    from roller.views.sheets.cards import Card
    from roller.views.sheets.gm_screen import gm_settings, screen_parts

    sheet, records, guests = site.games.sheet(request["game"]), _characters_of_game(request), request.get("guests", [])
    state = PlayState(sheet, None, request.get("scene"), records)
    members, proposals = everyone(guests, records), request.get("proposals", [])
    shown = on_screen(members, state.scene)
    settings = request.get("settings", {})
    with browser_budget():
        blank_board = open_board(sheet, state.character, settings, site.rulings)
        load_party = partial(as_targets, sheet, members, state.scene, proposals)
        gm_board = open_board(sheet.for_the_gm, state.character, settings, site.rulings, load_party)
        typed = {name: text for name, (_, text) in gm_settings(blank_board).items()}
        cards = []
        for member in shown:
            character = character_in_scene(sheet, member["sheet"]["id"], member["sheet"]["fields"], state.scene)
            board = open_board(sheet, character, typed, site.rulings)
            cards.append(Card(member["seat"], board, member in guests, waiting_for(character, proposals)))
        order = TurnOrder(sheet, state.character, {card.seat: card.board.character for card in cards})
        editing, removed = request.get("editing", []), len(members) - len(shown)
        parts = screen_parts(blank_board, gm_board, cards, order, editing, removed, is_live="guests" in request)
    reply: RenderReply = {
        "parts": parts,
        "errors": blank_board.errors | gm_board.errors,
        "difficulty": _difficulty(blank_board, typed.keys() & blank_board.typed),
    }
    if order.current:
        reply["turn"] = {"key": order.current.key, "name": order.current.name, "round": order.round}
    return reply | {"migrated": state.changes_on_opening()}


def render_offer(request: OfferRequest, site: Site) -> OfferReply:
    """Render the question that a character link opens with."""
    sheet, arriving, mine = site.games.sheet(request["game"]), request["arriving"], request["character"]
    check_game(arriving["game"], request["game"], site)
    existing = sheet.character(mine["id"], mine["fields"]) if mine and mine["game"] == request["game"] else None
    return {"html": offer_html(sheet.character(arriving["id"], arriving["fields"]), existing, arriving["game"])}


def _characters_of_game(request: RenderRequest) -> list[CharacterRecord]:
    return [record for record in request["characters"] if record["game"] == request["game"]]


def _difficulty(board: Board, also: Collection[str] = ()) -> Difficulty:
    """The GM's settings and their values. `also` names more, for a sheet that marks none as the GM's."""
    specs = {name: spec for name, (spec, _) in board.settings.items() if spec.challenge or name in also}
    values = {name: spec.parse(board.settings[name][1]) for name, spec in specs.items() if name not in board.errors}
    words = settings_text(specs, values)
    return {"values": {name: as_typed(value) for name, value in values.items()}, "words": words}


def _orphans(sheet: Sheet, records: Sequence[CharacterRecord], site: Site) -> list[tuple[str, str, str]]:
    """Find uncopied characters whose game the site lacks, and half or more of whose fields this sheet has."""

    def fits(character: Character, record: CharacterRecord) -> bool:
        particular = {path for path in record["fields"] if path != "name" and not path.startswith("+")}
        return 2 * sum(not character.find(path) for path in particular & {*character.kept}) <= len(particular)

    copied = {each["fields"].get(COPY_OF) for each in records if each["game"] == sheet.game.slug}
    without_game = (each for each in records if each["game"] not in site.games.slugs and each["id"] not in copied)
    opened = ((sheet.character(record["id"], record["fields"]), record) for record in without_game)
    return [(each.id, each.name, record["game"]) for each, record in opened if fits(each, record)]


OPERATIONS: Operations = {"sheet": render_sheet, "screen": render_screen, "offer": render_offer, "change": change}
