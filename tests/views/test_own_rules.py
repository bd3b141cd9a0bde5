"""How a host's rule in steps is set out."""

import html
import json
import re

import pytest

from roller.book.pages.sentences import compile_markdown
from roller.browser import handle
from roller.declared.rule.calculator import Calculator
from roller.mechanics.faces import FaceSource
from roller.mechanics.labels import short_names
from roller.mechanics.tabletop import Tabletop
from roller.views.calculators.calculator import block_html
from roller.views.calculators.faces_hint import faces_hint
from roller.views.odds import odds_html
from roller.views.roll import roll_html
from tests.helpers import cases, rule
from tests.sites import tiny, try_build

GAMES = {case["like"]: case for case in cases("rules")}


def words(markup):
    return " ".join(html.unescape(re.sub("<[^>]+>", " ", markup)).split())


def ask(op, block, **inputs):
    return json.loads(handle(json.dumps({"op": op, "rule": json.dumps(rule(block).written), "inputs": inputs})))


@pytest.mark.parametrize("case", GAMES.values(), ids=GAMES)
def test_players_see_labels_and_steps_but_no_formula(case):
    mechanic = rule(case["block"])
    values = mechanic.read({})
    roll = mechanic.roll(values, Tabletop(FaceSource(faces_hint(mechanic, values).example.removeprefix("e.g. "))))
    printed, live = (words(block_html("x", Calculator(mechanic, values, []), printed=p)) for p in (True, False))
    rolled = words(roll_html(mechanic, roll))
    assert all(label in printed and label in live for label in (*mechanic.outcomes, *mechanic.also))
    assert all(name.capitalize() in rolled for name in mechanic.step_names)
    assert not re.search(r"\w\(|[<>]=|!!|kh1", printed + live + rolled)
    assert ("Any success" in live) == bool(mechanic.wins)


def test_the_order_of_real_dice_follows_the_inputs():
    reply = ask("odds", GAMES["Genesys"]["block"], ability="2", difficulty="1")
    assert (reply["hint"], reply["order"]) == ("e.g. 5, 2, 7", "In this order: Good (2d8), Bad (1d8).")
    assert ask("odds", GAMES["Genesys"]["block"], difficulty="0")["order"] == ""


def test_the_difficulty_for_a_wanted_chance():
    plan = {"plan-wanted": "65%", "plan-across": "armour", "plan-of": ""}
    reply = ask("sweep", GAMES["D&D 5e"]["block"] + "wins: [Critical hit, Hit]", **plan)
    assert words(reply["html"]).startswith("Closest to 65%: Armour 13 , at 65.0%.")


def test_an_input_that_cannot_give_the_wanted_chance_says_so():
    plan = {"plan-wanted": "65", "plan-across": "armour", "plan-of": "Critical hit"}
    assert words(ask("sweep", GAMES["D&D 5e"]["block"], **plan)["html"]).startswith("Critical hit stays at 5.0%")


def test_a_sentence_goes_by_its_opening_words_unless_another_has_them():
    labels = [
        "**Weak hit.** You pay a price",
        "Miss: things get much worse",
        "Hit. It goes cleanly",
        "Hit. It barely works",
    ]
    assert list(short_names(map(compile_markdown, labels)).values()) == ["Weak hit", "Miss", *labels[2:]]


def test_a_labels_links_start_from_the_page_of_its_rule(tmp_path):
    block = (
        "```roller\nname: go\nroll: d6\noutcomes:\n  1+: See [this](far.md#the-price), [[far]] and [that](no.md)\n```\n"
    )
    pages = {
        "my-game/deep/rules.md": block,
        "my-game/deep/far.md": "## The price\n",
        "elsewhere.md": "```roller\nmechanic: my-game.go\n```\n",
    }
    built = try_build(tiny(tmp_path, pages))
    assert 'rules.md, line 5: The link "no.md" leads nowhere' in built.log
    for page in ("my-game/deep/rules", "elsewhere"):
        written = html.unescape(re.search('data-rule="(.*?)"', built.pages[f"{page}/index.html"])[1])
        result = json.loads(handle(json.dumps({"op": "roll", "rule": written})))["html"]
        assert re.findall(' to="(.*?)"', result) == ["/my-game/deep/far/#the-price", "/my-game/deep/far/"]


def test_long_names_that_begin_alike_keep_their_ends_under_the_bar():
    labels = "1: Critical, 2: Success with Hope, 3: Success with Fear, 4: Failure with Hope, 5: A wretched disaster"
    mechanic = rule(f"roll: d5\noutcomes: {{{labels}}}")
    names = re.findall("<span>(.*?)</span>", odds_html(mechanic, mechanic.odds({})))
    assert names == ["Critical", "Success … Hope", "Success … Fear", "Failure with Hope", "A wretched disaster"]


def test_the_log_has_each_card_once_though_a_function_marks_it_again():
    reply = ask("roll", "roll: straight(draw(7, d13, 4))")
    assert len(reply["entry"]["dice"]) == 7
