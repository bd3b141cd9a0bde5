"""Two rules that give an input different defaults."""

import html
import json
import re

import pytest

from roller.browser import handle
from roller.views.workbench.preview import try_text
from tests.helpers import GAMES


def card(declared, before, after, roll):
    rules = (
        f"```roller\nname: {name}\ninputs:\n  x: {declared % default}\nroll: {roll}\n```\n"
        for name, default in (("old", before), ("new", after))
    )
    return try_text("\n".join(rules), GAMES, {}).html.partition("r-versus")[2]


def first_row(markup):
    return [re.sub("<[^>]*>", "", cell) for cell in re.findall("<td>(.*?)</td>", markup)[:3]]


@pytest.mark.parametrize(
    ("declared", "defaults", "roll", "said", "shared"),
    [
        ("{min: 0, max: 5, default: %s}", (1, 3), "2d6 + x >= 10", "1 before and 3 after", "3"),
        ("{default: %s}", ("no", "yes"), "2d6 + 1 + 2 * x >= 10", "no before and yes after", "yes"),
        (
            "{choices: {Low: 1, High: 3}, default: %s}",
            ("Low", "High"),
            "2d6 + x >= 10",
            "Low before and High after",
            "High",
        ),
    ],
)
def test_each_rule_is_at_its_own_default_until_one_value_is_given(declared, defaults, roll, said, shared):
    built = card(declared, *defaults, roll)
    request = {"op": "odds", "sides": html.unescape(re.search('data-sides="([^"]*)"', built)[1])}
    left_empty, given = (json.loads(handle(json.dumps(request | {"inputs": {"x": x}})))["html"] for x in ("", shared))
    for markup in (built, left_empty):
        assert first_row(markup) == ["27.8%", "58.3%", "+30.6"]
        assert f"Each rule is at its own default: X is {said}." in markup
    assert first_row(given) == ["58.3%", "58.3%", "none"]
    assert "own default" not in given
