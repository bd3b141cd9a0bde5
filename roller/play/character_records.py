"""A character as a stored record, and back."""

from typing import Any

from roller.play.catalogue import Catalogue
from roller.play.character import Character
from roller.play.records import VERSION, CharacterRecord, check_record


def character_record(character: Character) -> CharacterRecord:
    return {"version": VERSION, "id": character.id, "game": character.game, "fields": character.fields}


def read_character(games: Catalogue, record: Any) -> Character:
    check_record(record, {"game": str, "fields": dict})
    return Character(record["id"], record["game"], games.sheet(record["game"]).groups, record["fields"])
