"""Rules that use rules, a host's rulings, and before-and-after, through the build, the API, the worker and a sheet."""

import html
import json
import re
from fractions import Fraction

import pytest

import roller
from roller.browser import handle
from roller.views.workbench.preview import try_text
from tests.helpers import GAMES, book_of, refusal
from tests.sites import SETTINGS, build, tiny


def fenced(*blocks):
    return "# Rules\n\n" + "".join(f"```roller\n{block}\n```\n\n" for block in blocks)


ACTION = (
    "name: action\ninputs:\n  stat: 0-3\n  Clean: {min: 4, max: 6, default: 6, ruling: yes}\nroll: d6 + stat >= clean"
)
RISK = "name: risk\nsteps:\n  try: {rule: action}\noutcomes:\n  try = 'success': Safe\n  otherwise: Hurt"
LUCKY = "name: lucky\ninputs: {stat: 1-5}\nroll: 2d6kh1 + stat >= 6"
COMPARE = "show: before-and-after\nof: [my-game.action, lucky]"


def attribute(page, name, holding=""):
    return next(html.unescape(each) for each in re.findall(rf'{name}="([^"]*)"', page) if holding in each)


def cells(markup):
    return [re.sub("<[^>]*>", "", cell) for cell in re.findall(r"<t[hd][ >].*?</t[hd]>", markup)]


def test_a_ruling_reaches_every_rule_that_uses_it_in_the_page_and_the_worker(tmp_path):
    pages = {"My Game/a.md": fenced(RISK), "My Game/b.md": fenced(ACTION), "house-rules/c.md": fenced(LUCKY, COMPARE)}
    pages["loose.md"] = fenced(RISK, ACTION)
    settings = SETTINGS.replace("roller]", "{roller: {rulings: {My Game.clean: 4}}}]")
    built = build(tiny(tmp_path, pages, settings))
    page, rulings = built.pages["My Game/a/index.html"], {"my-game": {"Clean": 4}}
    assert "<span>Safe</span><b>50.0%</b>" in page
    request = {"op": "odds", "rule": attribute(page, "data-rule"), "inputs": {}, "rulings": rulings}
    assert "<span>Safe</span><b>50.0%</b>" in json.loads(handle(json.dumps(request)))["html"]
    assert roller.odds(tmp_path / "docs/My Game/a.md#risk").outcomes["Safe"] == Fraction(1, 6)

    assert "<span>Safe</span><b>16.7%</b>" in built.pages["loose/index.html"]
    page = built.pages["house-rules/c/index.html"]
    assert "Success 66.7% 55.6% −11.1" in " ".join(cells(page))
    request = {"op": "odds", "sides": attribute(page, "data-sides"), "inputs": {"stat": "3"}, "rulings": rulings}
    games = book_of(pages).games
    assert "Success 100% 88.9% −11.1" in " ".join(cells(json.loads(handle(json.dumps(request), games))["html"]))
    assert "1 to 3" in handle(json.dumps(request | {"inputs": {"stat": "4"}}), games)


def test_two_games_may_use_each_others_rules_but_no_rule_itself():
    def uses(name, other):
        return f"name: {name}\nsteps:\n  it: {{rule: {other}}}"

    pages = {
        "a/r.md": fenced(uses("x", "b.y"), "name: z\nroll: d4"),
        "b/r.md": fenced("name: y\nroll: d6", uses("w", "a.z")),
    }
    assert book_of(pages).games.mechanic("a.x").odds({}).mean == Fraction(7, 2)
    error = refusal(book_of(pages | {"b/r.md": fenced(uses("y", "a.x"))}).games.mechanic, "a.x")
    assert str(error).startswith("docs/a/r.md, line 6: A rule cannot reach itself, as this does: x → y → x.")


def test_a_ruling_has_one_range_in_its_game():
    other = ACTION.replace("action", "other").replace("min: 4", "min: 5")
    assert "Make them alike" in str(refusal(book_of({"a/r.md": fenced(ACTION, other)}).games.game, "a"))


def test_the_workbench_sets_two_rules_side_by_side_unasked_and_any_two_when_asked():
    assert "Success 33.3% 55.6% +22.2" in " ".join(cells(try_text(fenced(ACTION, LUCKY), GAMES, {}).html))
    assert "r-versus" not in try_text(fenced(ACTION, RISK), GAMES, {}).html
    asked = try_text(fenced(LUCKY, COMPARE.replace("my-game.action", "elder-days.check")), GAMES, {}).html
    assert "Success 55.0% 55.6% +0.6" in " ".join(cells(asked))
    assert asked.count('class="r-curve"') == 2


@pytest.mark.parametrize(
    ("of", "advice"),
    [("lucky", "Name two rules"), ("[lucky, lucy]", 'Did you mean "lucky"'), ("[lucky, odd]", "fits both")],
)
def test_a_mistake_in_before_and_after_gets_its_line(of, advice):
    text = fenced(f"show: before-and-after\nof: {of}", LUCKY, "name: odd\ninputs: {stat: no}\nroll: d6")
    assert re.match(f"Line 5: .*{advice}", str(refusal(try_text, text, GAMES, {})))
