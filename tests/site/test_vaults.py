"""Small vaults with their right answers, each as one game of a single site."""

import re
from html import unescape

import pytest

from tests.helpers import cases
from tests.site.test_folders import menu
from tests.sites import RULEBOOK, build, tiny

CASES = {f"g{number}": case for number, case in enumerate(cases("pages"))}
ORDERED = {
    "Reach/README.md": "# Home",
    "Reach/a.md": "---\nnav_order: 3\n---\n# Third",
    "Reach/b.md": "---\nnav_order: 2\n---\n# Guilds",
    "Reach/b/eels.md": "# Eels",
    "Reach/c/c.md": "---\nnav_order: 1\n---\n# First",
    "Reach/c/d.md": "Line\nbreak",
    "Reach/Combat.md": "# Turns\n\nGo.\n\n# Harm\n\n## Wounds",
    "Reach/.obsidian/app.json": "{}",
    "glued/index.md": "# Glued\n\nAdd **4**d6 or `3`d8, then 2d4.\nd10 ends it.",
    "lower/readme.md": "# Lower\n\n[Town](town/Readme.md)",
    "lower/town/Readme.md": "# Town",
    "quiet/index.md": "---\ntap_dice: no\n---\n# Quiet\n\nTake 2d6, or `dice: d4`.",
}


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    files = {f"{game}/{path}": text for game, case in CASES.items() for path, text in case["files"].items()}
    return build(tiny(tmp_path_factory.mktemp("vaults"), files, RULEBOOK))


@pytest.fixture(scope="module")
def ordered(tmp_path_factory):
    return build(tiny(tmp_path_factory.mktemp("ordered"), ORDERED, RULEBOOK))


def title(page):
    return unescape(re.search(r"<h1[^>]*>(.*?)</h1>", page.partition("<article")[2])[1])


def contents(page):
    return re.findall(
        r'class="md-ellipsis">\s*(.*?)\s*<', page.partition("md-sidebar--secondary")[2].partition("<article")[0]
    )


@pytest.mark.parametrize("game", CASES, ids=lambda game: CASES[game]["kind"])
def test_known_answers(built, game):
    case, address = CASES[game], f"{game}/page"
    page, article, text = built.pages[f"{address}/index.html"], built.article(address), built.text(address)
    everywhere = "".join(
        html for path, html in built.pages.items() if path.startswith(f"{game}/") and "print" not in path
    )
    assert [words for words in case.get("shows", ()) if words not in text] == []
    assert [words for words in case.get("never", ()) if words in text] == []
    assert [words for words in case.get("somewhere", ()) if words not in everywhere] == []
    assert [path for path in case.get("publishes", ()) if not (built.site / game / path).exists()] == []
    places = [f"{game}/{place.replace(':', ', line ')}" for place in case.get("says", ())]
    assert [place for place in places if not re.search(rf"{re.escape(place)}[:;\n]", built.log)] == []
    assert [end for end in case.get("links", ()) if f'{end}"' not in article] == []
    buttons = [dice.replace(" ", "") for dice in re.findall(r' dice="([^"]*)"', article)]
    assert buttons == case.get("buttons", buttons)
    assert title(page) == case.get("title", title(page))
    assert set(case.get("contents", ())) <= set(contents(page))
    counts = {"rollable": '"r-rollable"', "dice": "<roller-inline", "calculators": '<roller-widget class="r-card"'}
    assert {key: article.count(counts[key]) for key in counts if key in case} == {
        key: case[key] for key in counts if key in case
    }


def test_no_word_that_must_be_nowhere_is_anywhere(built):
    words = [word for case in CASES.values() for word in case.get("nowhere", ())]
    assert len(words) > 15
    assert all(word.startswith("canary0") for word in words)
    assert built.holding("canary0") == []


def test_a_games_pages_are_in_their_authors_order_and_none_is_listed_twice(ordered):
    words = menu(ordered.pages["Reach/c/d/index.html"])
    at = words.index("Reach")
    assert words[at : at + 10] == [
        "Reach",
        "Home",
        "First",
        "Overview",
        "D",
        "Guilds",
        "Overview",
        "Eels",
        "Third",
        "Combat",
    ]


def test_a_page_of_several_chapters_is_named_after_its_file(ordered):
    page = ordered.pages["Reach/Combat/index.html"]
    assert (title(page), contents(page)) == ("Combat", ["Turns", "Harm", "Wounds"])


def test_a_readme_in_any_letter_case_is_at_its_folders_address_and_its_old_one_leads_there(ordered):
    assert '<a href="town/">Town</a>' in ordered.article("lower")
    assert ordered.text("lower/town") == "Town"
    assert 'content="0; url=../"' in ordered.pages["lower/town/Readme/index.html"]


def test_the_printed_book_has_contents_and_its_links_stay_in_it(ordered):
    book = ordered.article("Reach/print")
    contents = book.partition('class="book-contents"')[2].partition("</nav>")[0]
    assert re.findall(r'">([^<]+)</a>', contents) == ["First", "D", "Guilds", "Eels", "Third", "Combat"]
    assert all(f'id="{anchor}"' in book for anchor in re.findall(r'href="#([^"]+)"', book))
    assert '<a href="#chapter-start_1">Town</a>' in ordered.article("lower/print")


def test_an_obsidian_vault_keeps_its_line_breaks(ordered):
    assert "Line<br" in ordered.article("Reach/c/d")


def test_a_game_can_turn_plain_dice_off(ordered):
    assert re.findall(r' dice="([^"]*)"', ordered.article("quiet")) == ["d4"]


def test_dice_whose_count_is_written_apart_get_no_button_for_one_die(ordered):
    page = ordered.pages["glued/index.html"]
    assert re.findall(r'aria-label="Roll ([^"]+)"', page) == ["2d4", "d10"]
    assert "<strong>4</strong>d6 or <code>3</code>d8, then" in page
