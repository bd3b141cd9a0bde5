"""Two hosts' games, each played through an evening from the worker's entry point, as their site was built."""

import html
import json
import re
from pathlib import Path

import pytest

from roller.declared.games import games_from_json
from tests.play.player import Player
from tests.sites import assert_stops, build, tiny

FOLDER = Path(__file__).parent / "games"
PAGES = {path.relative_to(FOLDER).as_posix(): path.read_text("utf-8") for path in FOLDER.rglob("*.md")}
STRIKE = "Fight/Strike/weapons/1"


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    return build(tiny(tmp_path_factory.mktemp("evenings"), PAGES))


@pytest.fixture(scope="module")
def games(built):
    return games_from_json(built.games_json)


@pytest.fixture(scope="module")
def book(built):
    lists = json.loads(html.unescape(re.search('data-books="(.*?)"', built.pages["delve/play/index.html"])[1]))
    return {entry["name"]: entry for each in lists.values() for entry in each["entries"]}


@pytest.fixture
def moss(games):
    return Player("delve", games=games)


def add(player, key, entry):
    return player.do("add", group=key, from_book=entry)


def turns(gm, *characters):
    reply = gm.ask("screen", characters=characters)
    names = re.findall(r"<li.*?<bdi>(.*?)</bdi>", reply["parts"]["turns"])
    following = json.loads(html.unescape(re.findall(r'data-turn="(.*?)"', reply["parts"]["turns"])[0]))
    return names, "turn" in reply and (reply["turn"]["name"], reply["turn"]["round"]), following


def test_the_pack_is_added_up(moss):
    assert re.findall(r"<span>(Load|Armour)</span> <b>(\d+)", moss.sees()) == [("Load", "4"), ("Armour", "3")]
    moss.do("remove", path="items")
    assert re.findall(r"<span>(Load|Armour)</span> <b>(\d+)", moss.sees()) == [("Load", "1"), ("Armour", "0")]
    for _ in range(9):
        moss.tap("Fight/Loot", "1")
    assert "<strong>Laden</strong>" in moss.sees()
    assert "while Laden is yes" in moss.tap("Fight/Loot")["errors"][""]


def test_a_fight_against_several_foes(moss):
    assert "nothing to aim at" in moss.tap(STRIKE)["errors"][""]
    for name, armour in (("Wolf", "0"), ("Troll", "1")):
        row = moss.do("add", group="foes")["added"]
        moss.edit(f"{row}/name", name)
        moss.edit(f"{row}/armour", armour)
    wolf, troll = moss.rows("foes").values()
    asked = moss.tap(STRIKE, "4")
    assert (asked["aiming"], "entry" in asked) == (True, False)
    assert re.findall(r"<small>(.*?)</small>", asked["html"]) == ["Hp 4 · 100% blood", "Hp 4 · 87.5% blood"]

    hit = moss.tap(f"{STRIKE}@{troll}", "4")
    assert hit["entry"]["lines"][-2:] == ["Troll: Hp 4 → 1", "Alarm 0 → 1"]
    assert (hit["entry"]["what"], hit["entry"]["luck"]) == ("Strike: Axe → Troll", {"chance": 0.875, "won": True})
    moss.undo(hit)
    assert (moss[f"{troll}/hp"], moss["alarm"]) == (4, 0)

    moss.tap(f"{STRIKE}@{wolf}", "8")
    assert "while Wolf's Hp is 0" in moss.tap(f"{STRIKE}@{wolf}")["errors"][""]
    assert moss.tap(STRIKE, "2")["entry"]["what"].endswith("Troll")
    moss.do("remove", path=troll)
    assert "no longer on the sheet" in moss.tap(f"{STRIKE}@{troll}")["errors"][""]
    assert not {"alarm", f"{wolf}/hp"} & moss.record["fields"].keys()


def test_a_move_plays_a_contest_through(moss):
    foe = moss.do("add", group="foes")["added"]
    fought = moss.tap("Fight/Brawl", "6 1 6")
    assert (fought["outcome"], moss["guard"], moss[f"{foe}/hp"], moss["alarm"]) == ("You stand", 2, 0, 3)
    assert fought["entry"]["luck"]["chance"] == round(72 / 81, 4)  # two good blows come before three bad ones


def test_turns_go_round_and_pass_on_from_whoever_has_gone(moss):
    for name, quick in (("Troll", "4"), ("Wolf", "14")):
        row = moss.do("add", group="foes")["added"]
        moss.edit(f"{row}/name", name)
        moss.edit(f"{row}/quick", quick)
    seen = []
    _, now, first = turns(moss, moss.record)
    assert not now
    moss.do("start-fight", turn=first)
    for _ in range(3):
        names, now, following = turns(moss, moss.record)
        seen.append(now)
        moss.do("turn", turn=following)
    assert (names, seen) == (["Wolf", "Moss", "Troll"], [("Wolf", 1), ("Moss", 1), ("Troll", 1)])
    assert turns(moss, moss.record)[1] == ("Wolf", 2)
    moss.do("remove", path=moss.rows("foes")["Wolf"])
    assert turns(moss, moss.record)[1] == ("Moss", 2)


def test_a_job_ticks_its_clocks_and_pays_the_crew(games):
    vey, other = Player("heist", games=games), Player("heist", games=games, name="Ode")
    pushed = vey.tap("Act/Action/prowl", "2 5 1", push="yes", position="Desperate")
    assert (pushed["outcome"], vey["stress"], vey["obstacles/1/progress"], vey["alarm"]) == ("At a cost", 2, 2, 3)
    assert vey.ask("sheet", characters=[vey.record], settings=dict.fromkeys(pushed["resets"], ""))["errors"] == {}
    other.scene = vey.scene
    for faces in ("6 6", "6 5"):
        other.tap("Act/Action/sway", faces)
    assert (other["stress"], other["obstacles/1/progress"], other["alarm"]) == (0, 6, 4)
    page = other.sees()
    assert (page.count("r-wedge"), "<span>Raised</span> <b>yes</b>" in page) == (4 + 4 + 6, True)

    before = other.scene
    paid = other.tap("Afterwards/Split the take", "4")
    assert [other[name] for name in ("coin", "heat", "alarm", "trouble")] == [5, 4, 0, "A rival knows your den"]
    assert [*other.rows("claims")] == ["A safe house"]
    other.undo(paid)
    assert other.scene == before


def test_foes_come_from_the_book_numbered_and_linked(moss, book):
    for name in ("Wolf", "Bog troll", "Wolf", "Wolf"):
        added = add(moss, "foes", book[name])
    rows = moss.rows("foes")
    assert sorted(rows) == ["Bog troll", "Wolf 1", "Wolf 2", "Wolf 3"]
    assert [moss[f"{rows['Bog troll']}/{name}"] for name in ("hp", "armour", "quick")] == [14, 1, 4]
    assert moss.sees().count('to="/delve/bestiary/wolf/"') == 3
    moss.undo(added)
    assert "Wolf 3" not in moss.rows("foes")
    add(moss, "hirelings", book["Guide"])
    assert [moss[f"{moss.rows('hirelings')['Guide']}/{name}"] for name in ("wage", "loyal")] == [5, False]


def test_several_foes_are_added_and_undone_together(moss, book):
    added = moss.do("add", group="foes", from_book=book["Wolf"], count=3)
    assert (list(moss.rows("foes")), added["entry"]["what"]) == (
        ["Wolf 1", "Wolf 2", "Wolf 3"],
        "Added Wolf 1 to Wolf 3",
    )
    moss.undo(added)
    assert not moss.rows("foes")


@pytest.mark.parametrize(
    ("written", "hp", "remark"),
    [("11 (2d8 + 2)", 11, ""), ("3d1", 3, "3d1"), ("400", 99, "so it is 99"), ("many", 4, "so it is 4")],
)
def test_what_an_entry_has_that_does_not_fit_is_said(moss, written, hp, remark):
    said = add(moss, "foes", {"name": "Ooze", "address": "", "fields": {"hp": written}})["html"]
    assert (moss[f"{moss.rows('foes')['Ooze']}/hp"], remark in said) == (hp, True)
    assert ("cannot be" in said) == remark.startswith("so it is")


def test_only_what_a_sheet_names_leaves_the_book_and_only_its_own_pages_carry_the_entries(built):
    assert [page for page, text in built.pages.items() if "data-books" in text and "print" not in page] == [
        page for page in built.pages if page in ("delve/play/index.html", "delve/gm-screen/index.html")
    ]
    shipped = built.games_json
    assert "bog troll" not in shipped.lower()
    assert "miller" not in shipped + built.pages["delve/play/index.html"]


def test_a_character_is_rolled_from_the_top_and_undone(moss):
    first = moss.record
    assert moss.do("roll", character=None, faces="456")["waiting"] == "dice"
    rolled = moss.do("roll", character=None, faces="456 111 5 3 4")
    values = [moss[name] for name in ("might", "quick", "grit", "guard", "trade", "omen")]
    assert values == [15, 3, 5, 5, "Thief", "Your shadow is late"]
    assert (moss.record["id"] != first["id"], len(rolled["entry"]["dice"])) == (True, 9)
    moss.undo(rolled)
    assert moss.record is None


def test_undoing_a_rolled_character_does_not_take_the_rows_added_since(moss):
    rolled = moss.do("roll", character=None, faces="456 111 5 3 4")
    added = moss.do("add", group="items")
    assert "The sheet has changed since then" in moss.undo(rolled)["errors"][""]
    assert moss[f"{added['added']}/name"] is not None


def test_loot_is_a_tables_result_with_its_dice_rolled(moss):
    found = moss.tap("Fight/Loot", "3 2 5")
    assert "7 silver teeth" in moss.rows("items")
    moss.undo(found)
    assert len(moss.rows("items")) == 2


def delve_with(tmp_path, old, new, **more):
    pages = {path: text.replace(old, new) for path, text in PAGES.items() if path.startswith("delve")}
    assert pages != {path: PAGES[path] for path in pages} or more
    return tiny(tmp_path, pages | {f"delve/{path}.md": text for path, text in more.items()})


@pytest.mark.parametrize(
    ("old", "new", "advice"),
    [
        ("from: bestiary", "from: beastiary", "leads to no entries"),
        ("Omens#^small", "Omens#^smal", "leads to no table to roll"),
        ("# Omens", "---\npublish: false\n---\n# Omens", "is private, and a sheet is public"),
    ],
)
def test_what_the_book_cannot_give_stops_the_build(tmp_path, old, new, advice):
    assert_stops(delve_with(tmp_path, old, new), "delve/play.md, line", advice)


def test_stat_blocks_are_entries_and_private_pages_are_not(tmp_path):
    rats = "".join(f"```statblock\nname: {name}\nhp: {hp}\n```\n\n" for name, hp in (("Rat", 1), ("Rat king", 9)))
    more = {"bestiary/rats": rats, "bestiary/index": "# Beasts", "bestiary/lich": "---\ndraft: true\nhp: 9\n---\n"}
    page = build(delve_with(tmp_path, "", "", **more)).pages["delve/play/index.html"]
    foes = json.loads(html.unescape(re.search('data-books="(.*?)"', page)[1]))["foes"]["entries"]
    assert [(each["name"], each["fields"]["hp"]) for each in foes] == [
        ("Bog troll", "14"),
        ("Rat", "1"),
        ("Rat king", "9"),
        ("Wolf", "6"),
    ]
