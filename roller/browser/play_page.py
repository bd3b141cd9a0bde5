"""Draws the play pages and the GM's screens from the records that JavaScript sends."""

from collections.abc import Sequence
from contextlib import suppress
from typing import Any, NamedTuple, Required, TypedDict

from roller.browser.play_changes import change
from roller.browser.play_requests import ChangeReply, read_arriving, read_scene, scene_record
from roller.browser.requests import Operations, Site, phone_budget
from roller.errors import RollerError
from roller.play.board import Sheet
from roller.play.changes import in_scene, new_character
from roller.play.character import COPY_OF, Character
from roller.play.character_records import character_record, check_character, read_character
from roller.play.opening import open_board
from roller.play.records import CharacterRecord, SceneRecord
from roller.play.scene import handed_over, split
from roller.views.play import nobody_parts, offer_html, sheet_parts, strays_html
from roller.views.turn import offers_html


class DrawRequest(TypedDict, total=False):
    """`characters` are all on the device. `offers` are the moves that may follow the last one."""

    game: Required[str]
    characters: Required[list[CharacterRecord]]
    scene: SceneRecord | None
    selected: str
    settings: dict[str, str]
    editing: list[str]
    offers: list[str]
    rules: dict[str, str]


class DrawReply(TypedDict, total=False):
    """`sample` is the sample's record, while that is on show. `moved` are to be stored, in this order."""

    parts: dict[str, str]
    offers: str
    selected: str
    sample: CharacterRecord
    scene: dict[str, Any]
    moved: list[ChangeReply]
    unreadable: int
    errors: dict[str, str]


class OfferRequest(TypedDict):
    """`arriving` is whatever a link carried, and `character` the stored one with the same id."""

    game: str
    arriving: Any
    character: CharacterRecord | None


class OfferReply(TypedDict):
    html: str


class _Device(NamedTuple):
    """What is stored for one game, with the start of the reply that says so."""

    records: list[CharacterRecord]
    scene: dict[str, Any]
    reply: DrawReply


def sheet(request: DrawRequest, site: Site) -> DrawReply:
    """The sample stands in until there is a character. It is stored once something is done with it."""
    design = site.games.sheet(request["game"])
    records, scene, reply = _read_device(design, request)
    strays = {"strays": strays_html(_strays(design, request["characters"], site), folded=bool(records))}
    selected = request.get("selected", "")
    if records:
        record = next((each for each in records if each["id"] == selected), records[0])
        character = in_scene(design, record["id"], record["fields"], scene)
        reply["selected"] = character.id
    elif selected:  # the last one has been deleted
        return reply | {"parts": nobody_parts() | strays, "selected": selected}
    else:
        own, props = split(design, design.sample)
        reply["scene"] = scene if request.get("scene") else props
        character = new_character(design, own | reply["scene"])
        reply["sample"] = character_record(design.character(character.id, own))
    names = [(each["id"], str(each["fields"].get("name") or "").strip() or "Unnamed") for each in records]
    with phone_budget():
        board = open_board(design, character, request.get("settings", {}), site.rulings)
        parts = sheet_parts(board, names, request.get("editing", []), request.get("rules", {}))
    offers = offers_html(board, request.get("offers", []))
    return reply | {"parts": parts | strays, "offers": offers, "errors": board.errors}


def screen(request: DrawRequest, site: Site) -> DrawReply:
    from roller.views.screen import gm_settings, screen_parts  # only the GM pays for this import

    design = site.games.sheet(request["game"])
    records, scene, reply = _read_device(design, request)
    characters = [in_scene(design, record["id"], record["fields"], scene) for record in records]
    with phone_budget():
        blank = open_board(design, design.character("", scene), request.get("settings", {}), site.rulings)
        typed = {name: text for name, (_, text) in gm_settings(blank).items()}
        boards = [open_board(design, character, typed, site.rulings) for character in characters]
        return reply | {"parts": screen_parts(blank, boards, request.get("editing", [])), "errors": blank.errors}


def offer(request: OfferRequest, site: Site) -> OfferReply:
    arriving = read_arriving(request["arriving"], request["game"], site)
    mine = request["character"]
    namesake = read_character(site.games, mine) if mine and mine["game"] == request["game"] else None
    return {"html": offer_html(arriving, namesake, request["arriving"]["game"])}


def _read_device(design: Sheet, request: DrawRequest) -> _Device:
    """Characters that still hold rows of the scene, as version 1's do, hand them over here."""
    mine = [record for record in request["characters"] if record.get("game") == request["game"]]
    records = list(filter(_is_readable, mine))
    scene = read_scene(request.get("scene"))
    moved: list[ChangeReply] = []
    for record in records if design.has_scene else ():
        own, brought = handed_over(design, record["id"], record["fields"])
        if brought:
            scene = brought | scene
            moved.append({"scene": scene_record(design, scene), "save": record | {"fields": own}})
    return _Device(records, scene, {"unreadable": len(mine) - len(records), "moved": moved, "scene": scene})


def _is_readable(record: CharacterRecord) -> bool:
    with suppress(RollerError):  # it stays in storage, and is counted
        check_character(record)
        return True
    return False


def _strays(design: Sheet, records: Sequence[CharacterRecord], site: Site) -> list[tuple[str, str, str]]:
    """Characters of games that the site lacks, at least half of whose fields this sheet has, and not yet copied."""

    def fits(character: Character, record: CharacterRecord) -> bool:
        particular = {path for path in record["fields"] if path != "name" and not path.startswith("+")}
        return 2 * sum(not character.find(path) for path in particular & {*character.kept}) <= len(particular)

    copied = {
        each["fields"].get(COPY_OF) for each in records if each["game"] == design.game.slug and _is_readable(each)
    }
    homeless = (r for r in records if r["game"] not in site.games.slugs and r["id"] not in copied and _is_readable(r))
    opened = ((design.character(record["id"], record["fields"]), record) for record in homeless)
    return [(each.id, each.name, record["game"]) for each, record in opened if fits(each, record)]


OPERATIONS: Operations = {"sheet": sheet, "screen": screen, "offer": offer, "change": change}
