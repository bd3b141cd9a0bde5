import json
import re
from html import unescape

import pytest

import roller
from benchmarks.hosting import PROJECT
from roller.book.targets import read_games
from roller.browser import handle
from roller.declared.names import slug
from roller.dice.budget import Budget
from roller.site.parts.starting_points import GUIDE, starting_points
from roller.views.workbench.preview import try_text
from tests.helpers import GAMES, refusal
from tests.sites import context, tiny, try_build

RULES, PLAY = ((PROJECT / "roller/starter_game" / name).read_text("utf-8") for name in ("rules.md", "play.md"))
GAME = RULES + PLAY
TOSS = "```roller\nname: toss\nroll: d2\n```\n"


def tried(text, games=GAMES):
    return try_text(text, games, {})


def test_a_whole_file_shows_every_block_and_table_and_is_given_back_whole():
    text = f"---\ntags: [house]\n---\n# Two things\n\n{TOSS}\nMore prose.\n\n{RULES}"
    trial = tried(text)
    assert (trial.html.count("<roller-widget"), trial.html.count("r-rollable")) == (3, 1)
    assert (trial.path, trial.file) == ("docs/house-rules/two-things.md", text)


def test_a_bare_block_gains_a_heading_and_fences():
    assert tried("# a comment\ntitle: A <b>\nroll: d6\n").file.startswith("# A &#60;b&#62;\n\n```roller\n# a comment\n")


def test_a_block_may_use_a_rule_from_the_same_file():
    again = "```roller\nmechanic: toss\n```\n```roller\nmechanic: not-yet-published.toss\n```\n"
    assert tried(TOSS + again).html.count("<roller-widget") == 3
    assert 'Did you mean "toss"?' in str(refusal(tried, TOSS + again.replace(": toss", ": tos")))


def test_a_play_page_alone_finds_its_rules_on_the_site(tmp_path):
    assert 'Unknown rule "check"' in str(refusal(tried, PLAY))
    games = read_games(tiny(tmp_path, {"post/rules.md": RULES}) / "docs")
    assert "Refill the lantern" in tried(PLAY, games).html
    assert 'mechanic="post.check"' in tried("mechanic: check", games).html


def test_a_previewed_sheet_plays_from_the_source_that_its_page_carries():
    source = unescape(re.search(r'data-preview="([^"]*)"', tried(GAME).html)[1])
    move = {"op": "change", "action": "move", "game": "+draft", "move": "Checks/Check/legs", "faces": "1 2"}
    reply = json.loads(handle(json.dumps({"op": "preview", "source": source, "request": move | {"settings": {}}})))
    assert (reply["outcome"], reply["value"], reply["save"]["fields"]["oil"]) == ("Setback", 5, 3)


@pytest.mark.parametrize(
    ("old", "new", "blamed"),
    [
        ("```roller\nsheet", "```roler\nsheet", "```roler"),
        ("wins: [In style, You get by]\n```", "wins: [In style, You get by]", "```roller"),
        ("title: Check", "title: Check #two", "title: Check #two"),
        ("stat: {min", "stat: {label: Is it dark?, min", "Is it dark?"),
        ("## On the road", "```roller\nmechanic: dread.chek\n```", "dread.chek"),
        ("rule: check", "rule: chek", "rule: chek"),
        ("Setback: {oil", "Set back: {oil", "Set back: {oil"),
        ("{is: oil = 0}", "{is: gloom}", "gloom: {is"),
    ],
)
def test_the_build_and_the_workbench_say_the_same_of_a_slip(tmp_path, old, new, blamed):
    text = GAME.replace(old, new, 1)
    line = text[: text.index(blamed)].count("\n") + 1
    place, _, message = str(refusal(tried, text)).partition(": ")
    built = try_build(tiny(tmp_path, {"post/play.md": text}))
    assert (place, built.stopped) == (f"Line {line}", True)
    assert f"post/play.md, line {line}: {message}" in built.log


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (TOSS + TOSS, 'Line 6: The name "toss" is used twice'),
        (GAME + PLAY, "A game has one sheet"),
        ("```roller\nroll: d2\n```\n" * 51, "Line 151: The workbench tries up to 50 blocks"),
        ("word " * 50_000, "the limit is 200,000"),
    ],
    ids=["name", "sheets", "blocks", "length"],
)
def test_what_is_wrong_with_a_file_as_a_whole(text, message):
    assert message in str(refusal(tried, text))


def test_every_starting_point_works_and_the_guide_links_to_it():
    guide = (PROJECT / "docs" / GUIDE).read_text("utf-8")
    points = starting_points(context({GUIDE: guide}))
    assert [slug(title) for title in points] == re.findall(r"workbench\.md\?start=([\w-]+)", guide)
    assert len(points) > 10
    for text in points.values():
        assert "<roller-" in tried(text).html
        assert "workbench.md" not in text


def test_a_costly_check_leaves_the_odds_their_own_allowance(monkeypatch):
    monkeypatch.setattr("roller.dice.budget.WORK_LIMIT", 20_000)
    block = "inputs: {n: 2-40}\nroll: matches(n d10)\noutcomes: {roll > 1: A set, roll < 2: No set}"
    assert "90.0%" in try_text(block, GAMES, {}, Budget).html


def test_a_sheet_may_use_the_second_of_two_rules_with_one_title(tmp_path):
    rules = "".join(f"```roller\ntitle: Move\nroll: {dice} >= 4\n```\n" for dice in ("d4", "d6"))
    text = f"{rules}```roller\nsheet: Hero\nmoves: {{Act: {{Go: {{rule: move-2}}}}}}\n```\n"
    built = try_build(tiny(tmp_path, {"post/play.md": text}))
    for html in (tried(text).html, built.pages["post/play/index.html"]):
        assert re.search(r'data-move="Act/Go".*?<small>(\d+)', html)[1] == "50"
    assert roller.odds(tmp_path / "docs/post/play.md#move-2").outcomes["success"] == 0.5


@pytest.mark.parametrize(
    "text",
    [
        "d4\tSmell\n1-3\tSmoke\n4\tSalt\n",
        "1-3\tSmoke\r\n4\tSalt",
        "1. Smoke\n2. Smoke\n3. Smoke\n4. Salt\n",
        "Smells (d4)\n1-3 Smoke\n4 Salt\n",
        "| d4 | Smell |\n| 1-3 | Smoke |\n| 4 | Salt |\n",
        "d4 | Smell\n1-3 | Smoke\n4 | Salt\n",
    ],
)
def test_a_pasted_table_rolls_and_is_given_back_as_markdown(tmp_path, text):
    trial = tried(text)
    assert trial.html.count("r-rollable") == 1
    (file := tmp_path / "pasted.md").write_text(trial.file, "utf-8")
    assert roller.odds(file).outcomes == {"Smoke": 0.75, "Salt": 0.25}


def test_a_file_is_named_after_its_rules_title():
    text = "# Matching dice\n\n```roller\ntitle: Sing a charm\nroll: d6\n```\n"
    assert try_text(text, GAMES, {}).path == "docs/house-rules/sing-a-charm.md"
