"""The guide's two fights, played from the worker's entry point as their site was built."""

import html
import json
import re

import pytest

from roller.declared.games import games_from_json
from tests.play.fights import FIGHT_PAGES
from tests.play.player import FLESH, Player
from tests.sites import build, tiny

FOES = "sample: {foes: [Marsh hound, marsh hound, Giant crab, {name: Wrecker, hp: 2}], "
MONSTERS = "sample: {foes: [Road bandit, Ash wolf, Cinder drake], "


@pytest.fixture(scope="module")
def games(tmp_path_factory):
    pages = {
        path: text.replace("sample: {", FOES if "salt" in path else MONSTERS) for path, text in FIGHT_PAGES.items()
    }
    built = build(tiny(tmp_path_factory.mktemp("fights"), pages))
    return games_from_json(built.games_json)


class Table:
    """A GM and two players who share one scene and hear of each proposal at once."""

    def __init__(self, game, **options):
        self.gm, self.ash, self.bo = (Player(game, name=name, **options) for name in ("GM", "Ash", "Bo"))
        self.gm.record = None
        self.proposals = []

    @property
    def party(self):
        guests = [{"seat": f"seat{at}", "sheet": each.record} for at, each in enumerate((self.ash, self.bo))]
        return {"guests": guests, "characters": [], "proposals": self.proposals}

    def do(self, who, action, **details):
        reply = who.do(action, for_scene=who is self.gm, **self.party | details)
        self.proposals += reply.get("proposals", [])
        self.gm.scene = self.ash.scene = self.bo.scene = who.scene
        return reply

    def move(self, who, key, *targets, faces="", **settings):
        keys = ",".join(each if isinstance(each, str) else f"+characters/{each.record['id']}" for each in targets)
        return self.do(who, "move", move=f"{key}@{keys}" if keys else key, faces=faces, settings=settings)

    def screen(self):
        return self.gm.ask("screen", **self.party)

    def offered_to(self, who):
        return who.ask("sheet", characters=[who.record], proposals=self.proposals)["parts"]["proposals"]


@pytest.fixture
def salt(games):
    return Table("salt", games=games)


@pytest.fixture
def ember(games):
    return Table("ember", games=games)


def moves_in(markup):
    return [html.unescape(key) for key in re.findall(r'data-move="(.*?)"', markup)]


def test_rows_that_are_named_like_entries_are_those_entries(salt):
    ash = salt.ash
    assert [*ash.rows("foes")] == ["Marsh hound 1", "Marsh hound 2", "Giant crab", "Wrecker"]
    assert [ash[f"foes/4/{name}"] for name in ("hp", "armour", "blade", "bite")] == [2, 1, "d6", ""]
    ash.do("new")
    assert [(name, ash[f"{row}/harm"]) for name, row in ash.rows("weapons").items()] == [
        ("Gaff", "d8"),
        ("Cudgel", "d6"),
    ]


def test_only_rows_that_qualify_get_a_move(salt):
    assert [key for key in moves_in(salt.ash.sees()) if "gap" in key] == ["Fight/Find a gap/weapons/1"]
    salt.move(salt.ash, "Fight/Strike/weapons/1", "foes/1", faces="8")
    wanted = ["Enemies/Bite/foes/2", "Enemies/Bite/foes/3", "Enemies/Cut/foes/4"]
    assert moves_in(salt.screen()["parts"]["scene"]) == wanted
    assert "out of the fight" in salt.move(salt.bo, "Fight/Strike/weapons/1", "foes/1")["errors"][""]
    assert "Marsh hound 1" not in salt.move(salt.bo, "Fight/Strike/weapons/1")["html"]


def test_a_bite_changes_a_sheet_only_when_it_is_accepted_and_only_once(salt):
    ash = salt.ash
    first, second = (salt.move(salt.gm, "Enemies/Bite/foes/3", ash, faces=face) for face in ("5", "7"))
    assert (first["entry"]["who"], first["entry"]["what"]) == ("GM", "Bite: Giant crab → Ash")
    assert second["entry"]["lines"][-2:] == ["Ash: Body 10 → 6", "Ash: Guard 2 → 0"]  # it counts on the first
    assert (ash["guard"], salt.offered_to(salt.bo)) == (6, "")
    assert re.search("1 more to come.*Guard −4", salt.offered_to(ash))
    assert salt.screen()["parts"]["cards"].count("Not accepted yet") == 2

    accepted = salt.do(ash, "accept", proposal=first["entry"]["id"])
    assert (ash["guard"], accepted["entry"]["lines"]) == (2, ["Guard 6 → 2"])
    assert "answered already" in salt.do(ash, "accept", proposal=first["entry"]["id"])["errors"][""]
    salt.do(ash, "dismiss", proposal=second["entry"]["id"])
    ash.undo(accepted)
    assert (ash["guard"], ash["body"], salt.offered_to(ash)) == (6, 10, "")


def test_a_proposal_moves_a_number_by_its_whole_difference(ember):
    ember.ash.edit("hp", "2")
    hit = ember.move(ember.gm, "Enemies/Attack/foes/3", ember.ash, faces="15 8")
    ember.ash.edit("hp", "20")  # before the GM has heard
    ember.do(ember.ash, "accept", proposal=hit["entry"]["id"])
    assert ember.ash["hp"] == 10


def test_a_proposal_reaches_only_the_characters_own_fields(salt):
    ash = salt.ash
    values = {"foes/1/hp": 0, "+notes": "Mine", "weapons/1/harm": "d2", "armour": "plenty", "down": 1}
    proposal = {"id": "a", "game": "salt", "to": ash.record["id"], "who": "", "what": "<b>", "by": {"secret": 1}}
    salt.proposals.append(proposal | {"values": values})
    assert "&lt;b&gt;" in salt.offered_to(ash)
    reply = salt.do(ash, "accept", proposal="a")
    assert (reply["entry"]["lines"], reply["entry"]["undo"], "scene" in reply) == (["Nothing changes"], None, False)


def test_healing_yourself_is_at_once_and_a_friend_is_asked(ember):
    for each in (ember.ash, ember.bo):
        each.edit("hp", "5")
    assert "proposals" not in ember.move(ember.ash, "Fight/Heal", ember.ash, faces="4")
    [proposal] = ember.move(ember.ash, "Fight/Heal", ember.bo, faces="6")["proposals"]
    assert (ember.ash["hp"], ember.ash["slots"], ember.bo["hp"], proposal["by"]) == (10, 0, 5, {"hp": 7})


def test_with_no_characters_the_gm_still_rolls(salt):
    reply = salt.do(salt.gm, "move", move="Enemies/Bite/foes/1", faces="4", settings={}, guests=[])
    assert (reply["entry"]["lines"][-1], "proposals" in reply) == ("A character: Guard −3", False)


def test_several_targets_share_a_roll_unless_it_depends_on_them(salt, ember):
    burnt = salt.move(salt.ash, "Fight/Throw a fire pot", "foes/1", "foes/3", faces="3")
    assert [salt.ash[path] for path in ("pots", "foes/1/hp", "foes/2/hp", "foes/3/hp")] == [0, 1, 4, 3]
    salt.ash.undo(burnt)
    assert [salt.ash[path] for path in ("pots", "foes/1/hp", "foes/3/hp")] == [1, 4, 6]
    assert "no longer" in salt.move(salt.ash, "Fight/Strike/weapons/1", "foes/1", "foes/3")["errors"][""]

    spell = ember.move(ember.ash, "Fight/Fan of flame", "foes/1", "foes/2", faces="12 2 2 3 10 3 3 3")
    assert [ember.ash[path] for path in ("slots", "foes/1/hp", "foes/2/hp")] == [1, 6, 2]
    assert re.fullmatch("Road bandit: Half.* · Ash wolf: Full hit.*", spell["entry"]["verdict"])
    breath = ember.move(ember.gm, "Enemies/Breathe/foes/3", ember.ash, ember.bo, faces="20 4 4 1 4 4")
    assert [each["by"] for each in breath["proposals"]] == [{"hp": -4}, {"hp": -8}]


def test_advantage_is_good_for_one_roll_and_the_gms_is_their_own(ember):
    attack = ember.move(ember.ash, "Fight/Attack/weapons/1", "foes/3", faces="2 20 1 2", edge="Advantage")
    assert (attack["resets"], ember.ash["foes/3/hp"]) == (["edge"], 13)
    bite = ember.move(ember.gm, "Enemies/Attack/foes/2", ember.bo, faces="2 3", **{"gm:edge": "Advantage"})
    assert (bite["outcome"], bite["resets"]) == ("Miss", ["gm:edge"])
    ember.ash.edit("poisoned", "yes")
    assert ember.move(ember.ash, "Saves/Save/might", faces="19 2")["outcome"] == "failure"


def test_a_roll_says_so_if_its_difficulty_is_not_the_gms(ember):
    def what(dc):
        details = {"move": "Saves/Save/will", "faces": "6", "settings": {"dc": dc}, "set_by_gm": {"dc": "12"}}
        return ember.do(ember.ash, "move", **details)["entry"]["what"]

    assert (what("12"), what("5")) == ("Save: Will", "Save: Will (DC 5, not the GM's 12)")


def test_a_fight_starts_skips_the_fallen_ends_and_can_be_undone(salt):
    def press(action):
        turn = re.search(r'data-turn="(.*?)"', salt.screen()["parts"]["turns"])[1]
        salt.do(salt.gm, action, turn=json.loads(html.unescape(turn)))
        return salt.screen()["turn"]["name"]

    assert "turn" not in salt.screen()
    salt.move(salt.ash, "Fight/Throw a fire pot", "foes/1", "foes/2", "foes/4", faces="4")
    assert [press("start-fight"), *(press("turn") for _ in range(3))] == ["Ash", "Bo", "Giant crab", "Ash"]
    ended = salt.do(salt.gm, "end-fight")
    assert ("turn" in salt.screen(), "Remove the fallen (3)" in ended["html"]) == (False, True)
    removed = salt.do(salt.gm, "remove-fallen")
    assert [*salt.ash.rows("foes")] == ["Giant crab"]
    for reply in (removed, ended):
        salt.do(salt.gm, "undo", undo=reply["entry"]["undo"])
    assert (salt.screen()["turn"]["round"], len(salt.ash.rows("foes"))) == (2, 4)


def test_a_card_shows_its_fields_at_a_glance(ember):
    summary = re.search("<summary>(.*?)</summary>", ember.screen()["parts"]["cards"])[1]
    assert re.sub("<.*?>", "", summary) == "AshHP 24/24AC 14"


def test_a_player_who_clears_the_enemies_is_named(salt):
    entry = salt.do(salt.ash, "remove", path="foes")["entry"]
    assert (entry["who"], entry["what"]) == ("Ash", "Cleared Enemies")
    assert "Giant crab" in entry["lines"][0]


def test_the_built_in_games_enemies_attack():
    flesh = Table(FLESH)
    lost = flesh.move(flesh.gm, "attack/enemies/1", flesh.bo, faces="1 1 1 1 6 6 6")
    assert [each["by"] for each in lost["proposals"]] == [{"flesh": -1}]
    won = flesh.move(flesh.gm, "attack/enemies/1", flesh.bo, faces="6 6 6 6 1 1 1")
    assert ("proposals" in won, flesh.bo["enemies/1/flesh"]) == (False, 1)
    elder = Table("elder-days")
    assert elder.move(elder.gm, "attack", elder.ash, faces="11", **{"gm:bonus": "2"})["outcome"] == "hit"
