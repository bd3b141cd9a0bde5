import json
from pathlib import Path

import pytest

from roller.play.backup import export, records_to_add
from roller.play.character_records import read_character
from tests.helpers import GAMES, refusal


@pytest.fixture
def file():
    return json.loads(Path(__file__).with_name("version-1.json").read_text("utf-8"))


def test_a_version_1_file_opens_whole(file):
    assert export(GAMES, records_to_add(GAMES, file, {}, {}), {}) == file
    assert {record["game"] for record in file["characters"]} == set(GAMES.slugs)
    for record in file["characters"]:
        assert record["fields"].items() <= read_character(GAMES, record).fields.items()


def test_an_import_replaces_nothing(file):
    stored = records_to_add(GAMES, file, {}, {})
    assert records_to_add(GAMES, file, stored, {}) == {}
    theirs = json.loads(json.dumps(file))
    theirs["characters"][0]["fields"]["name"] = "Changed"
    [(key, copy)] = records_to_add(GAMES, theirs, stored, {}).items()
    assert key not in stored
    assert copy["fields"]["name"] == "Changed"
    assert records_to_add(GAMES, theirs, stored | {key: copy}, {}) == {}


def test_what_cannot_be_read_travels_as_text():
    broken = {"version": 1, "id": "a", "game": "unheard-of", "fields": {}}
    exported = export(GAMES, {"character:a": broken}, {"character:b": "{oops"})
    assert records_to_add(GAMES, exported, {}, {}) == {"character:a": json.dumps(broken), "character:b": "{oops"}


@pytest.mark.parametrize(
    ("path", "value", "cause"),
    [
        (["format"], "other", "not a rulebook export"),
        (["version"], 2, "newer"),
        (["log"], None, '"log"'),
        (["characters", 1], 5, 'Item 2 of "characters"'),
        (["characters", 0, "id"], '"><b>', "id"),
        (["characters", 0, "game"], "chess", "chess"),
        (["characters", 0, "fields", "name"], "x" * 81, "80"),
        (["characters", 0, "fields", "wings"], 2, "wings"),
        (["log", 0, "dice"], [{}], "die"),
        (["preferences", 0, "values"], {"a": 1}, "text"),
    ],
)
def test_a_bad_file_is_refused_with_its_cause(file, path, value, cause):
    holder = file
    for key in path[:-1]:
        holder = holder[key]
    holder[path[-1]] = value
    assert cause in str(refusal(records_to_add, GAMES, file, {}, {}))
