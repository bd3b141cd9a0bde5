"""The rulebook's own pages, and what marks, looks and search do with a host's."""

import json
import re
from pathlib import Path

import pytest
from coloraide import Color

from benchmarks.hosting import PROJECT
from roller.book.games import GameFolder
from roller.errors import RollerError
from roller.games import built_in_games
from roller.site.parts import games as game_parts
from roller.site.parts.figures import figure_html
from roller.site.theme import look
from tests.sites import SETTINGS, build, context, tiny

RELEASED = json.loads((Path(__file__).parent.parent / "cases/released-anchors.json").read_text())
FOOTER = "These are restatements of other people's unfinished games."


@pytest.fixture(scope="module")
def pages(tmp_path_factory):
    return build(PROJECT, tmp_path_factory.mktemp("site")).pages


def test_every_released_heading_keeps_its_address(pages):
    wanted = ((url, anchor) for url, anchors in RELEASED.items() for anchor in anchors.split())
    assert not [(url, anchor) for url, anchor in wanted if f'id="{anchor}"' not in pages[f"{url}index.html"]]


@pytest.mark.parametrize("slug", built_in_games().slugs)
def test_every_ruling_is_marked_in_the_rules_and_the_printed_book(pages, slug):
    reasons = set(re.findall(r'<h3 [^>]*id="(why-[\w-]+)"', pages[f"{slug}/rulings/index.html"]))
    assert reasons
    for page in ("rules", "print"):
        marked = re.findall(r'r-why-caption">[^<]*</span><a href="[^"]*#([\w-]+)"', pages[f"{slug}/{page}/index.html"])
        assert set(marked) == reasons
    for gap in ("character creation", "turn order", "armour"):
        assert gap in pages[f"{slug}/rulings/index.html"].lower()


def test_the_home_page_leads_with_the_games_and_ends_them_with_an_invitation(pages):
    home = pages["index.html"]
    assert home.index('class="r-games"') < home.index("<roller-widget")
    assert re.findall(r'<a class="r-game [^>]*href="([^"]*)"', home)[-1] == "guide/add-a-game/"
    assert len(set(re.findall(r"--r-by-day:(#\w+)", home))) == 5


def ruling_text(code, **rulings):
    changed = {"flesh-and-restraint": rulings, "rule-of-three": rulings, "dread": rulings}
    return figure_html(f"ruling: {code}", context(rulings=changed))


def test_a_rulings_words_follow_the_setting():
    wounds = "flesh-and-restraint.wound_penalty | 1: one die fewer |\n otherwise: # dice <fewer>"
    assert ruling_text(wounds) == "one die fewer"
    assert ruling_text(wounds, wound_penalty=2) == "2 dice &lt;fewer&gt;"
    assert ruling_text("rule-of-three.bonus_dice | d6! - d6!: sixes | otherwise:", bonus_dice="D6!-d6!") == "sixes"
    with pytest.raises(RollerError, match="no words for no"):
        ruling_text("dread.overkill_rescues | yes: it does", overkill_rescues=False)


def test_a_hosts_page_gets_marks_synonyms_and_separate_cells(tmp_path):
    rules = (
        '---\nsynonyms: [manual, <b>]\n---\n# Moves\n\n## Harm {synonyms="dying, hit points"}\n\n'
        "[Roll twice](why.md#luck 'Why?'), or [see more](why.md#more).\n\n"
        "| Result | Total |\n|--|--|\n| Strong hit | 7-9 |\n| Weak<br>hit | 6 |\n"
    )
    why = "# Why\n\n## Luck {.ruling}\n\nIt is [kinder](moves.md).\n\n## More\n\nUnrelated.\n"
    built = build(tiny(tmp_path, {"moves.md": rules, "why.md": why}, f"{SETTINGS}markdown_extensions: [attr_list]\n"))
    shown = built.pages["moves/index.html"]
    assert '<span class="r-marked-words">Roll twice</span>' in shown
    assert "<span>It is kinder.</span>" in shown
    assert '<a href="../why/#more">see more</a>' in shown
    assert "dying" not in shown
    index = json.loads((built.site / "search/search_index.json").read_text())["docs"]
    texts = {entry["location"]: " ".join(entry["text"].split()) for entry in index}
    assert texts["moves/"] == "<p>Also: manual, &lt;b&gt;</p>"
    assert "Also: dying, hit points" in texts["moves/#harm"]
    assert "Strong hit · 7-9" in texts["moves/#harm"]
    assert "Weak hit · 6" in texts["moves/#harm"]
    assert "kinder" not in texts["moves/#harm"]


OWLS = """---
description: Night mail.
colour: teal
emblem: owl
---
# Owls

Odds: `chance: Setback of check stat=3`, `chance: twins of check`, `chance: Huge of check`,
`chance: strong hit of owls.check mood=Very sour, stat=1`, `chance: success of 2d6 + 1 >= 9`, `chance: Setbak of check`.

```roller
name: check
inputs:
  stat: {min: 0, max: 3, default: 1}
  mood: {choices: {Fine: 0, Very sour: -2}}
steps:
  dice: 2d6
  total: dice + stat + mood
outcomes: {10+: "**Strong** hit", otherwise: Setback}
also: {matches(dice) = 2: Twins, total > 14: Huge}
```
"""


@pytest.fixture(scope="module")
def owls(tmp_path_factory):
    files = {"index.md": (PROJECT / "docs/index.md").read_text("utf-8"), "owls/index.md": OWLS}
    return build(tiny(tmp_path_factory.mktemp("owls"), files))


def test_a_chance_names_a_hosts_rule_and_its_labels(owls):
    assert "Odds: 41.7%, 16.7%, 0%,\n8.3%, 41.7%, <code>" in owls.pages["owls/index.html"]
    assert 'owls/index.md, line 9: Unknown outcome "Setbak"' in owls.log


def test_a_hosts_game_has_its_card_and_check_on_a_home_page_that_credits_nobody_else(owls):
    home = owls.pages["index.html"]
    assert '<p class="r-game-title">Owls</p><p>Night mail.</p>' in home
    assert re.search(r'<div class="r-look" style="--r-by-day:[^>]*><roller-widget[^>]* mechanic="owls.check"', home)
    assert "restate" not in home


def look_with(colour="", emblem=""):
    return look.look_of(GameFolder("mine", "mine", "Mine", colour=colour, emblem=emblem))


@pytest.mark.parametrize(
    "colour",
    ["", "yellow", "white", "black", "Dark Green", "#0F0", "8a2d3b", "rgb(0 0 255 / 10%)", "hsl(30, 90%, 50%)"],
)
def test_any_colour_gives_readable_shades(colour):
    found = look_with(colour)
    assert not found.problems
    assert Color(found.light).contrast(look.PAPER) >= 4.5
    assert Color(found.dark).contrast(look.NIGHT) >= 4.5


def test_a_colour_that_is_readable_already_is_kept():
    assert look_with("#8a2d3b").light == "#8a2d3b"


@pytest.mark.parametrize("emblem", ["sword-cross", "Sword Cross", "mdi-sword-cross", ":material-sword-cross:"])
def test_an_emblem_is_found_however_it_is_named(emblem):
    assert look_with(emblem=emblem).emblem == look_with(emblem="material/sword-cross").emblem != look_with().emblem


def test_a_mistake_gives_advice_and_the_default_look():
    found = look_with("red;}</style>", "../logo")
    assert set(found.problems) == {"colour", "emblem"}
    assert found.style == look_with().style


@pytest.mark.parametrize(
    ("slugs", "footer", "credit"),
    [(["dread"], FOOTER, "Dread is an"), (["dread", "mine", "facets"], "Some games", "Dread and Facets are")],
)
def test_only_restated_games_are_credited_to_others(slugs, footer, credit):
    folders = {slug: GameFolder(slug, slug, slug.title()) for slug in slugs}
    assert game_parts.footer(FOOTER, folders).startswith(footer)
    assert credit in game_parts.credits_markdown(context(folders=folders))


def test_a_book_of_the_hosts_own_games_credits_nobody_else():
    folders = {"mine": GameFolder("mine", "mine", "Mine")}
    assert game_parts.footer(FOOTER, folders) is None
    assert game_parts.footer("By us", folders) == "By us"
    assert game_parts.credits_markdown(context(folders=folders)) == ""
